package dev.tine.internal.operate;

import dev.tine.internal.Refusal;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.commit.Answer;
import dev.tine.internal.commit.Attachment;
import dev.tine.internal.commit.Change;
import dev.tine.internal.commit.LaneView;
import dev.tine.internal.commit.WriteSet;
import dev.tine.internal.desk.Desk;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.flow.Run;
import dev.tine.internal.history.Chunk;
import dev.tine.internal.history.ChunkId;
import dev.tine.internal.history.Margin;
import dev.tine.internal.history.Prints;
import dev.tine.internal.layout.Edits;
import dev.tine.internal.ledger.Generations;
import dev.tine.internal.outbox.Chore;
import dev.tine.internal.outbox.Outbox;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.Lateness;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes one record out, in one txid of the lane that applied it. That txid also notes the cancel in
 * the chunk's margin, so it happens once.
 */
final class Cancel {
  private final Desk desk;
  private final Outbox outbox;
  private final ChunkId.Ref ref;
  private long commitBefore;

  Cancel(Desk desk, Outbox outbox, ChunkId.Ref ref) {
    this.desk = desk;
    this.outbox = outbox;
    this.ref = ref;
  }

  Cancelled run() {
    // A made-up ref must not open a lane.
    ItemKey key = ref.chunk().chunk(desk.addresses());
    if (!desk.ledger().store().get(List.of(key)).containsKey(key)) {
      throw notFound();
    }
    Answer.Committed<Cancelled> committed = desk.commit(ref.chunk().lane(), this::prepare);
    if (!desk.plan().triggers().isEmpty()) {
      outbox.followUp(committed.lane(), committed.txid());
    }
    return committed.result();
  }

  private WriteSet<Cancelled> prepare(LaneView lane) {
    lane.requireCurrentBuild();
    long now = desk.session().now();
    List<Cell> cells =
        Desk.load(
            lane,
            List.of(ref.chunk().chunk(desk.addresses()), ref.chunk().margin(desk.addresses())));
    Value value = cells.get(0).value();
    Chunk chunk = value == null ? null : Chunk.decode(value);
    if (chunk == null
        || ref.index() >= chunk.entries().size()
        || cells.get(0).expires() <= now / 1000
        || lane.orders().erasing().filter(ref.chunk()::isOf).isPresent()) {
      throw notFound();
    }
    commitBefore = Long.MAX_VALUE;
    Margin margin = Margin.decode(cells.get(1).value());
    Margin.Cancel earlier = margin.cancels().get(ref.index());
    // [cancel-once]
    if (earlier != null) {
      return set(List.of(), List.of(), new Cancelled(true, earlier.uncorrected()));
    }
    Edits edits = new Edits(desk.layouts(), lane, now, before -> {});
    Prints prints = chunk.prints().plus(margin.prints(), name -> true);
    List<String> uncorrected = new ArrayList<>();
    List<StateSpec<?, ?, ?>> fed = desk.plan().statesOf(desk.plan().stream(chunk.stream()));
    for (StateSpec<?, ?, ?> state : fed) {
      if (!subtract(state, chunk, prints, edits)) {
        uncorrected.add(state.name());
      }
    }
    uncorrected.addAll(otherHolders(prints, fed, lane));
    List<Change> changes = new ArrayList<>(edits.finish());
    Margin next =
        margin.with(ref.index(), new Margin.Cancel(lane.orders().closedBefore(), uncorrected));
    changes.add(
        new Change(
            cells.get(1), Guarantee.OPAQUE, next.encode(), Margin.expires(cells.get(0).expires())));
    changes.addAll(Chore.Test.cells(desk.plan(), edits::touched, lane.owner(), now));
    return set(changes, edits.attachments(), new Cancelled(false, uncorrected));
  }

  /** The stored states that hold the record, but that its stream does not feed in this deploy. */
  private static List<String> otherHolders(
      Prints prints, List<StateSpec<?, ?, ?>> fed, LaneView lane) {
    return prints.byGeneration().keySet().stream()
        .map(Addresses::stateOf)
        .distinct()
        .filter(name -> prints.has(lane.orders().liveName(name)))
        .filter(name -> fed.stream().noneMatch(state -> state.name().equals(name)))
        .toList();
  }

  /**
   * Takes the record out of each generation of a state that holds it, and returns whether it could.
   */
  private boolean subtract(StateSpec<?, ?, ?> state, Chunk chunk, Prints prints, Edits edits) {
    Generations generations = edits.lane().generations();
    if (generations.obstacle(state).isPresent() && generations.filling(state).isEmpty()) {
      // The state waits for a rebuild, which may itself be waiting for this cancel.
      return !prints.has(generations.orders().liveName(state.name()));
    }
    // [cancel-where-held] A generation that has yet to get the record will get its cancel with it.
    List<StateSpec<?, ?, ?>> holding = new ArrayList<>(generations.written(state));
    holding.removeIf(generation -> !prints.has(generation.name()));
    if (holding.isEmpty()) {
      return true;
    }
    if (desk.plan().whyOrdered(state).isPresent()) {
      return false;
    }
    Bytes data = chunk.entries().get(ref.index()).data();
    Rerun trial = rerun(edits, List.of(), new Rerun.Pass(data, chunk.closedBefore(), false));
    Run.Result tried = trial.into(state, chunk.stream());
    if (!tried.blamed().isEmpty() || tried.failure() != null) {
      return false;
    }
    if (!state.canSubtract()) {
      return trial.keys().isEmpty();
    }
    // [cancel-by-print]
    boolean differs =
        holding.removeIf(
            generation -> !prints.matches(generation.name(), ref.index(), trial.print(0)));
    if (!holding.isEmpty()) {
      takeOut(
          state,
          chunk.stream(),
          rerun(edits, holding, new Rerun.Pass(data, edits.lane().orders().closedBefore(), true)),
          edits.lane());
    }
    return !differs;
  }

  private void takeOut(StateSpec<?, ?, ?> state, String stream, Rerun rerun, LaneView lane) {
    Run.Result result = rerun.into(state, stream);
    Throwable failure = result.blamed().isEmpty() ? result.failure() : result.blamed().get(0);
    if (failure != null) {
      throw refused(failure);
    }
    try {
      for (String key : rerun.keys()) {
        if (state.keys().expires(key) <= rerun.now()) {
          // The window reads as empty, whatever is taken out of it.
          continue;
        }
        commitBefore =
            Math.min(
                commitBefore,
                Lateness.requireOpen(state, key, lane.orders().closedBefore(), rerun.now()));
      }
    } catch (Refusal e) {
      throw refused(e);
    }
  }

  private Rerun rerun(Edits edits, List<StateSpec<?, ?, ?>> generations, Rerun.Pass pass) {
    return new Rerun(desk, edits, generations, List.of(pass), Integer.MAX_VALUE);
  }

  private WriteSet<Cancelled> set(
      List<Change> changes, List<Attachment> attachments, Cancelled result) {
    return WriteSet.ofCells(
        changes, attachments, commitBefore, WriteSet.Splitting.IMPOSSIBLE, result);
  }

  private static TineException refused(Throwable cause) {
    return new TineException(
        Kind.CONFLICT,
        "The record cannot be cancelled, and nothing has changed. " + Faults.describe(cause),
        cause);
  }

  private TineException notFound() {
    return new TineException(Kind.NOT_FOUND, "The history has no record with the ref " + ref + ".");
  }
}
