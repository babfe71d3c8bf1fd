package dev.tine.internal.layout;

import dev.tine.internal.commit.Attachment;
import dev.tine.internal.commit.Change;
import dev.tine.internal.commit.LaneView;
import dev.tine.internal.flow.States.Slot;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.CellReader;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** The changes that one txid would make to the states in its lane. Nothing is written. */
public final class Edits implements OwnCells {
  /** [erased-stays-out] The slot of a key whose subject is being erased. */
  private static final Slot NOWHERE =
      new Slot() {
        @Override
        public @Nullable Value get() {
          return null;
        }

        @Override
        public void set(@Nullable Value value) {}
      };

  private final Layouts layouts;
  private final LaneView lane;
  private final long now;
  private final IntConsumer beforeCell;
  private final List<Change> changes = new ArrayList<>();
  private final List<Attachment> attachments = new ArrayList<>();
  private final Map<StateSpec<?, ?, ?>, StateLayout.Slots> opened = new LinkedHashMap<>();
  private final Map<String, List<List<String>>> touched = new LinkedHashMap<>();
  private long writtenBytes;

  /** {@code beforeCell} is told how many cells have been set so far, and may refuse another. */
  public Edits(Layouts layouts, LaneView lane, long now, IntConsumer beforeCell) {
    this.layouts = layouts;
    this.lane = lane;
    this.now = now;
    this.beforeCell = beforeCell;
  }

  /** For each key of a generation, the lane's share of it. A key is opened once at most. */
  public List<Slot> open(StateSpec<?, ?, ?> state, List<String> keys) {
    StateLayout.Slots slots = opened.computeIfAbsent(state, same -> layouts.of(same).open(this));
    Optional<String> erased = lane.orders().erasing();
    List<String> kept =
        erased.isEmpty()
            ? keys
            : keys.stream().filter(key -> !state.rules().belongsTo(key, erased.get())).toList();
    touched.computeIfAbsent(state.declaredName(), name -> new ArrayList<>()).add(kept);
    if (kept.size() == keys.size()) {
      return slots.open(keys);
    }
    Iterator<Slot> own = slots.open(kept).iterator();
    return keys.stream()
        .map(key -> state.rules().belongsTo(key, erased.orElseThrow()) ? NOWHERE : own.next())
        .toList();
  }

  /** The keys of a declared state that have been opened. */
  public List<String> touched(String state) {
    return touched.getOrDefault(state, List.of()).stream()
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  /** Ends the run, and returns its changes. */
  public List<Change> finish() {
    opened.values().forEach(StateLayout.Slots::finish);
    return changes;
  }

  public List<Attachment> attachments() {
    return attachments;
  }

  @Override
  public void attach(Attachment attachment) {
    attachments.add(attachment);
  }

  @Override
  public void erase(Change change) {
    changes.add(change);
  }

  @Override
  public LaneView lane() {
    return lane;
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public List<Slot> slots(CellKind kind, List<CellAddress> addresses, IntToLongFunction expires) {
    int number = lane.number();
    List<ItemKey> keys = addresses.stream().map(address -> address.in(number)).toList();
    List<Slot> slots = new ArrayList<>(keys.size());
    for (Cell cell : lane.load(kind.state(), kind.rule(), keys, kind.slice())) {
      slots.add(new CellSlot(cell, kind.rule(), expires.applyAsLong(slots.size())));
    }
    return slots;
  }

  private final class CellSlot implements Slot {
    private final Cell cell;
    private final Guarantee rule;
    private final long expires;

    CellSlot(Cell cell, Guarantee rule, long expires) {
      this.cell = cell;
      this.rule = rule;
      this.expires = expires;
    }

    /**
     * No intent is open, so a cell that has this very txid was undone, and holds its old value
     * again.
     */
    @Override
    public @Nullable Value get() {
      return cell.value();
    }

    @Override
    public void set(@Nullable Value value) {
      beforeCell.accept(changes.size());
      writtenBytes =
          CellReader.requireRoom(writtenBytes + (value == null ? 0 : value.bytes().size()));
      changes.add(new Change(cell, rule, value, expires));
    }
  }
}
