package dev.tine.internal.commit;

import dev.tine.internal.store.Head;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.LaneQueue;
import dev.tine.internal.store.Store.Put;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The line in which writers wait when every lane is busy. A writer takes a ticket from one lane's
 * {@link LaneQueue}, and that lane's head shows which ticket is being served. So a writer knows how
 * long to sleep, reads one item when it wakes, and has no rival when its turn comes.
 *
 * <p>The line only decides who tries when. A writer that jumps it is as safe as any other.
 */
final class WaitingLine {
  /** How long a free lane waits for each writer ahead, who may have died or given up. */
  private static final long LEAST_GRACE_MILLIS = 30;

  /** The longest sleep, and how long a line may stand still before the others are looked at. */
  private static final long STANDSTILL_MILLIS = 1_000;

  /** A wait of up to so many round trips is brief. */
  static final int BRIEF_ROUND_TRIPS = 10;

  /** A txid of one record takes at least so many round trips. */
  private static final int ROUND_TRIPS_PER_TURN = 4;

  /**
   * A place in a lane's line. It is {@code overdue} once those ahead of it have failed to turn up.
   */
  record Ticket(int lane, long number, boolean overdue) {}

  /** A lane's line: the last ticket taken, and how many writers are ahead of a newcomer. */
  private record Line(int lane, long lastTicket, long stored, long length) {}

  private final Context context;
  private final Attempts<?> attempts;
  private final Predicate<Head> available;
  private final OptionalInt onlyLane;
  private final Clock clock;
  private long roundTrip = 1;

  WaitingLine(
      Context context, Attempts<?> attempts, Predicate<Head> available, OptionalInt onlyLane) {
    this.onlyLane = onlyLane;
    this.context = context;
    this.attempts = attempts;
    this.available = available;
    this.clock = context.clock();
  }

  /**
   * Waits for a lane and returns its number. After a long wait the attempt starts again, to read
   * its receipts anew. It keeps its ticket, and does that while the last two writers before it are
   * still at work.
   *
   * @param mayGoOnAfterWait whether the attempt may go on after a brief wait
   */
  int await(boolean mayGoOnAfterWait) {
    long start = clock.now();
    for (int tries = 0; attempts.ticket().isEmpty(); tries++) {
      clock.requireTime("waiting for a free lane");
      Line line = pickLine(tries > 0);
      context.shortcuts().crowded = onlyLane.isEmpty() && line.length() > 0;
      if (line.length() == 0 && !attempts.hasLostLane()) {
        return line.lane();
      }
      if (!join(line) && tries > 0) {
        clock.backOff(tries);
      }
    }
    Ticket ticket = attempts.ticket().orElseThrow();
    Predicate<Head> myTurn = head -> ahead(ticket, head) <= 0 && available.test(head);
    if (ahead(ticket, headOf(ticket)) > 1) {
      follow(ticket, head -> ahead(ticket, head) <= 1);
      throw Interruption.stale("The line has moved up.");
    }
    if (!myTurn.test(headOf(ticket))) {
      follow(ticket, myTurn);
      boolean brief = mayGoOnAfterWait && clock.now() - start <= BRIEF_ROUND_TRIPS * roundTrip;
      if (!brief || !myTurn.test(headOf(ticket))) {
        throw Interruption.stale("The wait for a lane has ended.");
      }
    }
    return ticket.lane();
  }

  private Head headOf(Ticket ticket) {
    return context.heads().latest().get(ticket.lane());
  }

  /** How many writers are to be served before this ticket, apart from the one in the lane. */
  private static long ahead(Ticket ticket, Head head) {
    return ticket.overdue() ? 0 : ticket.number() - head.notes().ticket() - 1;
  }

  /**
   * Picks a short line. A lane lets one writer go at a time, so writers who go back to the line of
   * their last lane seldom reach for the same ticket. They do that unless another is clearly
   * shorter.
   */
  private Line pickLine(boolean anyLane) {
    List<ItemKey> keys =
        (onlyLane.isPresent() ? onlyLane.stream() : IntStream.range(0, context.allowedLanes()))
            .mapToObj(context.ledger().addresses()::laneQueue)
            .toList();
    long start = clock.now();
    Map<ItemKey, Item> queues = context.store().get(keys);
    roundTrip = Math.max(1, clock.now() - start);
    if (onlyLane.isPresent()) {
      return line(onlyLane.getAsInt(), queues);
    }
    LaneCells last = context.shortcuts().cells;
    int first =
        last != null && !anyLane ? last.lane() % keys.size() : clock.randomUnder(keys.size());
    Line usual = line(first, queues);
    Line best = usual;
    for (int i = 1; i < keys.size(); i++) {
      Line line = line((first + i) % keys.size(), queues);
      best = line.length() < best.length() ? line : best;
    }
    return best.length() == 0 || usual.length() > best.length() + 1 + best.length() / 8
        ? best
        : usual;
  }

  private Line line(int lane, Map<ItemKey, Item> queues) {
    Head head = context.heads().latest().get(lane);
    long stored =
        queues.get(context.ledger().addresses().laneQueue(lane)) instanceof LaneQueue queue
            ? queue.version()
            : Put.ABSENT;
    long last = Math.max(stored, head.notes().ticket());
    return new Line(
        lane, last, stored, last - head.notes().ticket() + (available.test(head) ? 0 : 1));
  }

  private boolean join(Line line) {
    LaneQueue next =
        new LaneQueue(context.ledger().addresses().laneQueue(line.lane()), line.lastTicket() + 1);
    if (!context.store().put(List.of(new Put(next, line.stored()))).isEmpty()) {
      return false;
    }
    attempts.hold(Optional.of(new Ticket(line.lane(), next.version(), false)));
    context.counts().laneWaits++;
    return true;
  }

  /**
   * Watches the lane until its head is {@code ready}. It also ends if the writers ahead do not turn
   * up, and it gives the ticket up if the line stands still while another lane has none.
   */
  private void follow(Ticket ticket, Predicate<Head> ready) {
    Head first = headOf(ticket);
    Head head = first;
    long start = clock.now();
    long movedAt = start;
    long lookedAroundAt = start;
    long freeSince = start;
    while (true) {
      clock.requireTime("waiting for a free lane");
      long served = head.notes().ticket() - first.notes().ticket();
      long turn = served > 0 ? (clock.now() - start) / served : ROUND_TRIPS_PER_TURN * roundTrip;
      long expected = Math.max(0, ahead(ticket, head) - 1) * turn * 2 / 3;
      long slack = Math.min(Clock.LONGEST_WAIT_MILLIS, (clock.now() - movedAt) / 8 - roundTrip);
      clock.sleep(Math.min(STANDSTILL_MILLIS, Math.max(expected, slack)));

      Head before = head;
      boolean wasFree = available.test(before);
      long asked = clock.now();
      head = poll(ticket, before);
      long now = clock.now();
      roundTrip = Math.max(1, now - asked);
      if (ready.test(head)) {
        return;
      }
      if (head.committed() != before.committed()
          || head.notes().ticket() != before.notes().ticket()) {
        movedAt = now;
        lookedAroundAt = now;
      }
      if (!wasFree || head.epoch() != before.epoch()) {
        freeSince = now;
      } else if (now - freeSince >= grace(ahead(ticket, head))) {
        attempts.hold(Optional.of(new Ticket(ticket.lane(), ticket.number(), true)));
        return;
      }
      if (now - lookedAroundAt >= STANDSTILL_MILLIS && context.allowedLanes() > 1) {
        lookedAroundAt = now;
        context.heads().readAll(context.ledger());
        if (pickLine(true).length() == 0) {
          attempts.hold(Optional.empty());
          return;
        }
      }
    }
  }

  private Head poll(Ticket ticket, Head before) {
    List<ItemKey> keys =
        ahead(ticket, before) <= 0
            ? ReadAhead.keys(context.shortcuts(), ticket.lane(), before)
            : List.of();
    Map<ItemKey, Item> found = context.heads().readOneWith(context.ledger(), ticket.lane(), keys);
    ReadAhead.keep(context.shortcuts(), ticket.lane(), before, headOf(ticket), keys, found);
    return headOf(ticket);
  }

  private long grace(long writersAhead) {
    long each = Math.max(LEAST_GRACE_MILLIS, ROUND_TRIPS_PER_TURN * roundTrip);
    return Math.min(writersAhead + 1, 8) * each;
  }
}
