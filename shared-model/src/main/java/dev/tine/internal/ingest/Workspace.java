package dev.tine.internal.ingest;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.flow.Persist;
import dev.tine.internal.flow.States;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.read.CellReader;
import dev.tine.internal.read.Ranges;
import dev.tine.internal.read.Snapshot;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.Layout;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The state that one run of a batch sees, and the changes that it would make. Nothing is written.
 */
final class Workspace implements States.Writable {
  /** A cell stays this much longer than its window, for clocks that disagree on when that ends. */
  private static final long EXPIRY_GRACE_SECONDS = Duration.ofDays(1).toSeconds();

  /** What the runs of one attempt share. */
  record Shared(
      Invocation call,
      Lane lane,
      LaneCells cells,
      CellReader reader,
      Snapshot snapshot,
      long now,
      Runnable tick) {}

  private final Shared shared;
  private final Layout layout;
  private final CellReader written;
  private final List<Change> changes = new ArrayList<>();
  private final Map<StateSpec<?, ?, ?>, PackedSlots> packed = new LinkedHashMap<>();
  private long commitBefore = WindowScheme.NEVER;

  Workspace(Shared shared) {
    this.shared = shared;
    this.layout = shared.call().plan().layout();
    this.written = new CellReader(shared.call().store());
  }

  /** Ends the run, and returns its changes. */
  List<Change> finish() {
    packed.values().forEach(PackedSlots::finish);
    return changes;
  }

  long commitBefore() {
    return commitBefore;
  }

  @Override
  public void commitBefore(long millis) {
    commitBefore = Math.min(commitBefore, millis);
  }

  @Override
  public long now() {
    return shared.now();
  }

  @Override
  public void tick() {
    shared.tick().run();
  }

  @Override
  public void allowLookups(int count) {
    if (count > Limits.HELD_TUPLES) {
      throw new TineException(
          TineException.Kind.TOO_LARGE,
          "A message may bring at most "
              + Limits.HELD_TUPLES
              + " tuples to a step that holds them.");
    }
  }

  @Override
  public List<List<Value>> shares(StateSpec<?, ?, ?> state, List<String> keys) {
    return shared.snapshot().shares(state, keys, 0, now());
  }

  @Override
  public List<List<Value>> otherShares(StateSpec<?, ?, ?> state, List<String> keys) {
    // A topology that emits new values depends on order, and so runs on lane 0.
    return shared.snapshot().shares(state, keys, 1, now());
  }

  @Override
  public void range(
      StateSpec<?, ?, ?> state, String prefix, BiConsumer<String, List<Value>> visitor) {
    new Ranges(shared.call().ledger, shared.call().warm.lanes, state, now())
        .visitAll(prefix, visitor);
  }

  @Override
  public boolean emitsNewValues(StateSpec<?, ?, ?> state) {
    return shared.call().plan().emitsNewValues(state);
  }

  @Override
  public List<Slot> open(StateSpec<?, ?, ?> state, List<String> keys) {
    return state.placement().isPacked()
        ? packed.computeIfAbsent(state, s -> new PackedSlots(this, s)).open(keys)
        : ownCells(state, keys);
  }

  /** A slot for the cell of each key. */
  List<Slot> ownCells(StateSpec<?, ?, ?> state, List<String> keys) {
    int lane = shared.lane().number();
    List<ItemKey> addresses = new ArrayList<>(keys.size());
    keys.forEach(key -> addresses.add(layout.cell(state, key).in(lane)));
    List<Cell> cells = load(state, addresses, false);
    List<Slot> slots = new ArrayList<>(keys.size());
    for (int i = 0; i < keys.size(); i++) {
      long millis = state.keys().expires(keys.get(i));
      long expires =
          millis == WindowScheme.NEVER ? Item.NEVER : millis / 1000 + EXPIRY_GRACE_SECONDS;
      slots.add(new CellSlot(cells.get(i), state.placement().kind(), expires));
    }
    return slots;
  }

  /** A slot for the cell of each bucket. */
  List<Slot> buckets(StateSpec<?, ?, ?> state, List<Integer> numbers) {
    int lane = shared.lane().number();
    List<ItemKey> addresses = numbers.stream().map(n -> layout.bucket(state, n).in(lane)).toList();
    List<Slot> slots = new ArrayList<>(numbers.size());
    for (Cell cell : load(state, addresses, true)) {
      slots.add(new CellSlot(cell, Guarantee.OPAQUE, Item.NEVER));
    }
    return slots;
  }

  private List<Cell> load(StateSpec<?, ?, ?> state, List<ItemKey> keys, boolean buckets) {
    return shared
        .cells()
        .load(shared.lane(), shared.reader(), state, keys, CellReader.slice(state, buckets));
  }

  private final class CellSlot implements Slot {
    private final Cell cell;
    private final Guarantee kind;
    private final long expires;

    CellSlot(Cell cell, Guarantee kind, long expires) {
      this.cell = cell;
      this.kind = kind;
      this.expires = expires;
    }

    /** No intent is open, so an opaque cell that has this txid was undone, and value is prev. */
    @Override
    public @Nullable Value get() {
      return cell.value();
    }

    @Override
    public void set(@Nullable Value value) {
      Persist.requireRoom(changes.size());
      written.count(value == null ? 0 : value.bytes().size());
      changes.add(new Change(cell, kind, value, expires));
    }
  }
}
