package dev.tine.internal.desk;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.LimitExceeded;
import dev.tine.internal.TineException;
import dev.tine.internal.commit.Answer;
import dev.tine.internal.commit.Attachment;
import dev.tine.internal.commit.Change;
import dev.tine.internal.commit.LaneView;
import dev.tine.internal.commit.Session;
import dev.tine.internal.commit.Transaction;
import dev.tine.internal.commit.WriteSet;
import dev.tine.internal.commit.WriteSet.Splitting;
import dev.tine.internal.layout.Layouts;
import dev.tine.internal.ledger.Ledger;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.read.Snapshot;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.CellReader;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * One invocation's way to read, and to commit txids in lanes of its choice. Such a txid has no
 * receipt. It may be prepared again after it has committed, so it must tell from its lane's cells
 * what is still to do.
 */
public record Desk(Session session, Layouts layouts, Queries queries) {
  /**
   * What a txid is to write.
   *
   * @param count how many things it does, for a report of progress
   */
  public record Draft(List<Change> cells, List<Attachment> attachments, long count) {
    public static Draft of(List<Change> cells) {
      return new Draft(cells, List.of(), cells.size());
    }
  }

  public Ledger ledger() {
    return session.ledger();
  }

  public Plan plan() {
    return ledger().plan();
  }

  public Addresses addresses() {
    return ledger().addresses();
  }

  /** The states as of the heads under which a txid is being prepared. */
  public Snapshot snapshot() {
    return Snapshot.asOf(ledger(), layouts, session.heads());
  }

  /** Commits a write set that cannot be split, and returns the txid with its result. */
  public <R> Answer.Committed<R> commit(int lane, Function<LaneView, WriteSet<R>> prepare) {
    Answer<R> answer = session.commit(new InLane<>(lane, prepare));
    if (answer instanceof Answer.Committed<R> committed) {
      return committed;
    }
    throw new Paused(((Answer.Retry<R>) answer).reason());
  }

  /**
   * Commits the work on some things, each in its lane, in as few txids as the time and the limits
   * allow. It returns the sum of the drafts' counts.
   */
  public <T> long commitAll(
      List<T> things, ToIntFunction<T> laneOf, BiFunction<LaneView, List<T>, Draft> prepare) {
    Map<Integer, List<T>> byLane = new TreeMap<>();
    things.forEach(
        thing ->
            byLane.computeIfAbsent(laneOf.applyAsInt(thing), lane -> new ArrayList<>()).add(thing));
    long count = 0;
    for (Map.Entry<Integer, List<T>> lane : byLane.entrySet()) {
      count += commitInParts(lane.getKey(), lane.getValue(), prepare);
    }
    return count;
  }

  /** A lane's cells outside any state, or of a state of any kind. */
  public static List<Cell> load(LaneView lane, List<ItemKey> keys) {
    return lane.load("", Guarantee.NON_TRANSACTIONAL, keys, CellReader.LARGE_SLICE);
  }

  private <T> long commitInParts(
      int lane, List<T> things, BiFunction<LaneView, List<T>, Draft> prepare) {
    Splitting splitting = things.size() == 1 ? Splitting.IMPOSSIBLE : Splitting.CHEAP;
    try {
      Answer<Long> answer =
          session.commit(
              new InLane<>(
                  lane,
                  view -> {
                    Draft draft = prepare.apply(view, things);
                    return WriteSet.ofCells(
                        draft.cells(),
                        draft.attachments(),
                        Long.MAX_VALUE,
                        splitting,
                        draft.count());
                  }));
      if (answer instanceof Answer.Committed<Long> committed) {
        return committed.result();
      }
      if (answer instanceof Answer.Retry<Long> retry) {
        throw new Paused(retry.reason());
      }
    } catch (LimitExceeded e) {
      if (things.size() == 1) {
        throw new TineException(TineException.Kind.TOO_LARGE, requireNonNull(e.getMessage()), e);
      }
    }
    int half = things.size() / 2;
    return commitInParts(lane, things.subList(0, half), prepare)
        + commitInParts(lane, things.subList(half, things.size()), prepare);
  }

  private record InLane<R>(int number, Function<LaneView, WriteSet<R>> work)
      implements Transaction<R> {
    @Override
    public OptionalInt lane() {
      return OptionalInt.of(number);
    }

    @Override
    public List<ItemKey> reads() {
      return List.of();
    }

    @Override
    public Map<ItemKey, Long> sharedReceipts() {
      return Map.of();
    }

    @Override
    public boolean isQuick() {
      return true;
    }

    @Override
    public boolean isNeeded(Map<ItemKey, Item> items) {
      return true;
    }

    @Override
    public WriteSet<R> prepare(LaneView lane) {
      return work.apply(lane);
    }
  }
}
