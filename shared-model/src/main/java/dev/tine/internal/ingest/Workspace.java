package dev.tine.internal.ingest;

import dev.tine.internal.commit.Attachment;
import dev.tine.internal.commit.Change;
import dev.tine.internal.commit.LaneView;
import dev.tine.internal.flow.States;
import dev.tine.internal.flow.States.Slot;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.layout.CellKind;
import dev.tine.internal.layout.Layouts;
import dev.tine.internal.layout.OwnCells;
import dev.tine.internal.layout.StateLayout;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.RangeBudget;
import dev.tine.internal.read.Snapshot;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.CellReader;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The state that one run of a piece sees, and the changes that it would make. Nothing is written.
 */
final class Workspace implements States.Writable, OwnCells {
  /** What all runs of one attempt share. */
  record Shared(
      Plan plan, Layouts layouts, LaneView lane, Snapshot snapshot, long now, Runnable tick) {}

  private final Shared shared;
  private final List<InputRecord> records;
  private final Footprint footprint;
  private final List<Change> changes = new ArrayList<>();
  private final Map<StateSpec<?, ?, ?>, StateLayout.Slots> opened = new LinkedHashMap<>();
  private final List<Attachment> attachments = new ArrayList<>();
  private long commitBefore = WindowScheme.NEVER;
  private long writtenBytes;
  private int record = -1;

  /** Makes one for a run of these records of the piece. */
  Workspace(Shared shared, Piece piece, List<InputRecord> records) {
    this.shared = shared;
    this.records = records;
    this.footprint = new Footprint(piece);
  }

  /** Ends the run, and returns its changes. */
  List<Change> finish() {
    opened.values().forEach(StateLayout.Slots::finish);
    return changes;
  }

  List<Attachment> attachments() {
    return attachments;
  }

  @Override
  public void attach(Attachment attachment) {
    attachments.add(attachment);
  }

  @Override
  public LaneView lane() {
    return shared.lane();
  }

  Footprint footprint() {
    return footprint;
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
  public void enter(int next) {
    record = next;
  }

  @Override
  public int message() {
    return record < 0 ? -1 : records.get(record).message();
  }

  @Override
  public void addKey(String key, int keysBefore) {
    footprint.addKey(message(), key, keysBefore);
  }

  @Override
  public void touchKey() {
    footprint.touchKey(message());
  }

  @Override
  public void allowLookups(int count) {
    footprint.hold(message(), count);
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
    shared.snapshot().range(state, prefix, now(), new RangeBudget(), visitor);
  }

  @Override
  public boolean emitsNewValues(StateSpec<?, ?, ?> state) {
    return shared.plan().emitsNewValues(state);
  }

  @Override
  public List<Slot> open(StateSpec<?, ?, ?> state, List<String> keys) {
    return opened.computeIfAbsent(state, s -> shared.layouts().of(s).open(this)).open(keys);
  }

  @Override
  public List<Slot> slots(CellKind kind, List<CellAddress> addresses, IntToLongFunction expires) {
    int lane = shared.lane().number();
    List<ItemKey> keys = addresses.stream().map(address -> address.in(lane)).toList();
    List<Slot> slots = new ArrayList<>(keys.size());
    for (Cell cell : shared.lane().load(kind.state(), kind.rule(), keys, kind.slice())) {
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
      footprint.addCell(changes.size());
      writtenBytes =
          CellReader.requireRoom(writtenBytes + (value == null ? 0 : value.bytes().size()));
      changes.add(new Change(cell, rule, value, expires));
    }
  }
}
