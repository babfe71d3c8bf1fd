package dev.tine.internal.ingest;

import dev.tine.internal.commit.Attachment;
import dev.tine.internal.commit.Change;
import dev.tine.internal.commit.LaneView;
import dev.tine.internal.flow.States;
import dev.tine.internal.flow.States.Slot;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.layout.Edits;
import dev.tine.internal.layout.Layouts;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.RangeBudget;
import dev.tine.internal.read.Snapshot;
import dev.tine.internal.state.Lateness;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Value;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/**
 * The state that one run of a piece sees, and the changes that it would make. Nothing is written.
 */
final class Workspace implements States.Writable {
  /** What all runs of one attempt share. */
  record Shared(
      Plan plan, Layouts layouts, LaneView lane, Snapshot snapshot, long now, Runnable tick) {}

  private final Shared shared;
  private final List<InputRecord> records;
  private final Footprint footprint;
  private final Edits edits;
  private final Aftermath aftermath;
  private long commitBefore = WindowScheme.NEVER;
  private int record = -1;

  /** Makes one for a run of these records of the piece. */
  Workspace(Shared shared, Piece piece, List<InputRecord> records) {
    this.shared = shared;
    this.records = records;
    this.footprint = new Footprint(piece);
    this.edits = new Edits(shared.layouts(), shared.lane(), shared.now(), footprint::addCell);
    this.aftermath = new Aftermath(shared, piece.stream(), records, edits);
  }

  /** Ends the run, and returns its changes. */
  List<Change> finish() {
    return edits.finish();
  }

  List<Attachment> attachments() {
    return edits.attachments();
  }

  Aftermath aftermath() {
    return aftermath;
  }

  Footprint footprint() {
    return footprint;
  }

  long commitBefore() {
    return commitBefore;
  }

  @Override
  public <K, A, R> List<StateSpec<K, A, R>> generations(StateSpec<K, A, R> state) {
    return shared.lane().generations().written(state);
  }

  @Override
  public long closedBefore() {
    return shared.lane().orders().closedBefore();
  }

  @Override
  public Optional<Instant> finalBefore() {
    return shared.snapshot().finalBefore();
  }

  @Override
  public void requireOpen(StateSpec<?, ?, ?> state, String key) {
    commitBefore = Math.min(commitBefore, Lateness.requireOpen(state, key, closedBefore(), now()));
  }

  @Override
  public boolean subtracts() {
    return false;
  }

  @Override
  public Optional<Tracer> tracer(StateSpec<?, ?, ?> state) {
    return aftermath.tracer(state, () -> record);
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
    return shared.snapshot().lookUp(state, keys, now());
  }

  @Override
  public List<List<Value>> otherShares(StateSpec<?, ?, ?> state, List<String> keys) {
    // A topology that emits new values depends on order, and so runs on lane 0.
    return shared.snapshot().shares(state, keys, 1, now());
  }

  @Override
  public void range(
      StateSpec<?, ?, ?> state, Range range, BiPredicate<String, List<Value>> visitor) {
    shared.snapshot().range(state, range, now(), new RangeBudget(), visitor);
  }

  @Override
  public boolean emitsNewValues(StateSpec<?, ?, ?> state) {
    return shared.plan().emitsNewValues(state);
  }

  @Override
  public List<Slot> open(StateSpec<?, ?, ?> state, List<String> keys) {

    return edits.open(state, keys);
  }
}
