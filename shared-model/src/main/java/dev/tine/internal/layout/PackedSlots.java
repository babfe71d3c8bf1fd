package dev.tine.internal.layout;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.flow.States.Slot;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The keys of a packed state in one run: each in its bucket, or in the cell that it spilled to. */
final class PackedSlots implements StateLayout.Slots {
  private final ToIntFunction<String> bucketOf;
  private final Function<List<Integer>, List<Slot>> bucketCells;
  private final Function<List<String>, List<Slot>> spillCells;
  private final Map<Integer, OpenBucket> buckets = new LinkedHashMap<>();
  private final Map<String, Value> spilling = new LinkedHashMap<>();

  PackedSlots(
      ToIntFunction<String> bucketOf,
      Function<List<Integer>, List<Slot>> bucketCells,
      Function<List<String>, List<Slot>> spillCells) {
    this.bucketOf = bucketOf;
    this.bucketCells = bucketCells;
    this.spillCells = spillCells;
  }

  @Override
  public List<Slot> open(List<String> keys) {
    List<Integer> homes = keys.stream().map(bucketOf::applyAsInt).toList();
    List<Integer> unread = homes.stream().distinct().filter(n -> !buckets.containsKey(n)).toList();
    Iterator<Slot> cells = bucketCells.apply(unread).iterator();
    unread.forEach(number -> buckets.put(number, new OpenBucket(cells.next())));

    List<Slot> slots = new ArrayList<>(keys.size());
    List<Integer> maybeSpilled = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      OpenBucket home = requireNonNull(buckets.get(homes.get(i)));
      Value value = home.bucket.values().get(keys.get(i));
      slots.add(new PackedSlot(home, keys.get(i), value));
      if (home.bucket.mayHaveSpilled(keys.get(i))) {
        maybeSpilled.add(i);
      }
    }
    Iterator<Slot> own = spillCells.apply(maybeSpilled.stream().map(keys::get).toList()).iterator();
    for (int i : maybeSpilled) {
      Slot cell = own.next();
      if (cell.get() != null) {
        slots.set(i, cell);
      }
    }
    return slots;
  }

  /** Sets the cells of the buckets that changed, and of the keys that no longer fit them. */
  @Override
  public void finish() {
    for (OpenBucket open : buckets.values()) {
      if (open.changed) {
        open.cell.set(open.bucket.encode());
      }
    }
    Iterator<Slot> own = spillCells.apply(List.copyOf(spilling.keySet())).iterator();
    spilling.values().forEach(value -> own.next().set(value));
  }

  private static final class OpenBucket {
    final Slot cell;
    final Bucket bucket;
    boolean changed;

    OpenBucket(Slot cell) {
      this.cell = cell;
      this.bucket = new Bucket(cell.get());
    }
  }

  private final class PackedSlot implements Slot {
    private final OpenBucket home;
    private final String key;
    private final @Nullable Value before;

    PackedSlot(OpenBucket home, String key, @Nullable Value before) {
      this.home = home;
      this.key = key;
      this.before = before;
    }

    @Override
    public @Nullable Value get() {
      return before;
    }

    @Override
    public void set(@Nullable Value value) {
      home.changed = true;
      if (!home.bucket.set(key, value)) {
        spilling.put(key, requireNonNull(value));
      }
    }
  }
}
