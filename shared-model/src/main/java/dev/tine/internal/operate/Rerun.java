package dev.tine.internal.operate;

import dev.tine.internal.LimitExceeded;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.flow.Run;
import dev.tine.internal.flow.States;
import dev.tine.internal.flow.States.Slot;
import dev.tine.internal.history.Prints;
import dev.tine.internal.layout.Edits;
import dev.tine.internal.read.RangeBudget;
import dev.tine.internal.read.Snapshot;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/** One run of records from the history into one state. */
final class Rerun implements States.Writable {
  /** A record, with the close that decides its window, and whether it is added or taken out. */
  record Pass(Bytes data, long closedBefore, boolean subtracts) {}

  private final Desk desk;
  private final Edits edits;
  private final Snapshot snapshot;
  private final List<StateSpec<?, ?, ?>> generations;
  private final List<Pass> passes;
  private final int mostKeys;
  private final int[] prints;
  private final List<String> keys = new ArrayList<>();
  private int pass;
  private long lastTick;

  /** Takes the generations to write. With none, it only finds the records' keys and prints. */
  Rerun(
      Desk desk,
      Edits edits,
      List<StateSpec<?, ?, ?>> generations,
      List<Pass> passes,
      int mostKeys) {
    this.desk = desk;
    this.edits = edits;
    this.snapshot = desk.snapshot();
    this.generations = generations;
    this.passes = passes;
    this.mostKeys = mostKeys;
    this.prints = new int[passes.size()];
  }

  Run.Result into(StateSpec<?, ?, ?> state, String stream) {
    return Run.into(
        desk.plan().nodeOf(state),
        desk.plan().stream(stream).node(),
        passes.stream().map(Pass::data).toList(),
        this);
  }

  int print(int index) {
    return prints[index];
  }

  /** The keys that the records have reached. */
  List<String> keys() {
    return keys;
  }

  @Override
  @SuppressWarnings("unchecked") // The run reaches one state, and these are its generations.
  public <K, A, R> List<StateSpec<K, A, R>> generations(StateSpec<K, A, R> state) {
    return generations.stream().map(generation -> (StateSpec<K, A, R>) generation).toList();
  }

  @Override
  public List<Slot> open(StateSpec<?, ?, ?> state, List<String> some) {
    return edits.open(state, some);
  }

  @Override
  public void enter(int record) {
    pass = record;
  }

  @Override
  public long closedBefore() {
    return passes.get(pass).closedBefore();
  }

  @Override
  public boolean subtracts() {
    return passes.get(pass).subtracts();
  }

  @Override
  public Optional<Tracer> tracer(StateSpec<?, ?, ?> state) {
    return state.canSubtract()
        ? Optional.of((key, amount) -> prints[pass] += Prints.of(key, amount))
        : Optional.empty();
  }

  @Override
  public void requireOpen(StateSpec<?, ?, ?> state, String key) {
    // The record has been applied, so its window was open then.
  }

  @Override
  public void addKey(String key, int keysBefore) {
    if (keysBefore >= mostKeys) {
      throw new LimitExceeded("These records touch too many keys for one txid.");
    }
    keys.add(key);
  }

  @Override
  public void touchKey() {
    // The limits on one message were met when it was applied.
  }

  @Override
  public void allowLookups(int count) {
    // Likewise.
  }

  @Override
  public int message() {
    return pass;
  }

  @Override
  public long now() {
    return edits.now();
  }

  @Override
  public void tick() {
    long time = desk.session().now();
    if (time != lastTick) {
      lastTick = time;
      edits.lane().keepAlive();
    }
  }

  @Override
  public Optional<Instant> finalBefore() {
    return snapshot.finalBefore();
  }

  @Override
  public List<List<Value>> shares(StateSpec<?, ?, ?> state, List<String> some) {
    return snapshot.lookUp(state, some, now());
  }

  @Override
  public void range(
      StateSpec<?, ?, ?> state, Range range, BiPredicate<String, List<Value>> visitor) {
    snapshot.range(state, range, now(), new RangeBudget(), visitor);
  }

  /** The states that would take the new values depend on order, and are not run again. */
  @Override
  public boolean emitsNewValues(StateSpec<?, ?, ?> state) {
    return false;
  }

  @Override
  public List<List<Value>> otherShares(StateSpec<?, ?, ?> state, List<String> some) {
    return snapshot.shares(state, some, 1, now());
  }
}
