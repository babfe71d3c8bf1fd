package dev.tine.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.ledger.Heads;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the lane for one attempt, and frees it when the attempt ends. */
final class LanePicker {
  /**
   * Up to so many items that were read before a short wait are used after it without a new read.
   */
  private static final int FEW_READS = 3;

  private final Context context;
  private final Transaction<?> transaction;
  private final Attempts<?> attempts;
  private @Nullable LaneWriter taken;
  private @Nullable LaneCells cells;

  LanePicker(Context context, Transaction<?> transaction, Attempts<?> attempts) {
    this.context = context;
    this.transaction = transaction;
    this.attempts = attempts;
  }

  /**
   * Returns the attempt's lane, which has no other attempt's intent open. If getting one takes a
   * long wait or a recovery, what the attempt has read is out of date, and this throws.
   *
   * <p>Publishing an intent claims the lane, so a claim of its own is an extra write. It is made
   * where others should keep off during the computation: after a lost race, after a wait in line
   * that is not to be wasted, and where user code must not see a rival's half-done work.
   */
  LaneWriter take() {
    if (taken != null) {
      return taken;
    }
    LaneWriter lane = pick(transaction.reads().size() <= FEW_READS);
    if (attempts.hasLostLane()
        || context.ledger().plan().isOrdered()
        || (attempts.ticket().isPresent() && !transaction.isQuick())) {
      lane.claim();
    }
    return lane;
  }

  /**
   * Like {@link #take}, for an attempt that has read nothing yet and is about to publish a
   * reservation.
   */
  LaneWriter takeToReserve() {
    return pick(true);
  }

  /** The cache of the cells of the lane that was taken. */
  LaneCells cells() {
    return requireNonNull(cells);
  }

  /**
   * Ends the attempt: frees its lane and undoes its writes, unless it has committed or lost the
   * lane.
   */
  void giveUp() {
    LaneWriter lane = taken;
    context.keeper().keep(() -> {});
    try {
      if (lane != null && lane.mayHold()) {
        new Recovery(context, lane.number(), lane.head(), "").run();
      }
    } catch (Interruption | StoreException e) {
      // Whoever next needs the lane, or one of the receipts, recovers it.
    }
  }

  /** Whether a lane can be taken, if need be by recovering it. */
  boolean isAvailable(Head head) {
    String holder = transaction.holder();
    return !LaneWriter.isLeased(head, context.clock().now())
        || (!holder.isEmpty() && holder.equals(head.holder()));
  }

  /** Ends the attempt that has an intent open in a lane. */
  void recover(int lane, Head head) {
    new Recovery(context, lane, head, transaction.holder()).run();
    context.counts().recoveries++;
  }

  private LaneWriter pick(boolean mayGoOnAfterWait) {
    int number =
        attempts.ticket().isPresent() || transaction.lane().isPresent()
            ? waitInLine(mayGoOnAfterWait)
            : choose(mayGoOnAfterWait);
    context.heads().register(context.ledger(), number + 1, context.writer());
    Head head = context.heads().latest().get(number);
    if (head.open() != null) {
      recover(number, head);
      throw Interruption.stale("A lane has been recovered.");
    }
    LaneWriter lane =
        new LaneWriter(
            context,
            number,
            head,
            transaction.holder(),
            attempts.ticket().map(WaitingLine.Ticket::number).orElse(0L));
    cells = LaneCells.of(context.shortcuts().cells, number, head);
    context.shortcuts().cells = cells;
    context.keeper().keep(lane::renewIfDue);
    taken = lane;
    return lane;
  }

  /**
   * Every lane in use adds a read to every key of every query, so a new lane is opened only when
   * writers really meet. Once all lanes are open, writers that meet wait in line.
   */
  private int choose(boolean mayGoOnAfterWait) {
    Heads heads = context.heads().latest();
    List<Integer> free = new ArrayList<>();
    for (int lane = 0; lane < Math.min(context.allowedLanes(), heads.count()); lane++) {
      if (isAvailable(heads.get(lane))) {
        free.add(lane);
      }
    }
    boolean allOpen = heads.count() >= context.allowedLanes();
    if (!allOpen && (free.isEmpty() || attempts.mayOpenLane())) {
      attempts.openedLane();
      return heads.count();
    }
    if (allOpen && (free.isEmpty() || attempts.hasLostLane() || context.shortcuts().crowded)) {
      return waitInLine(mayGoOnAfterWait);
    }
    LaneCells last = context.shortcuts().cells;
    return last != null && free.contains(last.lane())
        ? last.lane()
        : free.get(context.clock().randomUnder(free.size()));
  }

  private int waitInLine(boolean mayGoOnAfterWait) {
    return new WaitingLine(context, attempts, this::isAvailable, transaction.lane())
        .await(mayGoOnAfterWait);
  }
}
