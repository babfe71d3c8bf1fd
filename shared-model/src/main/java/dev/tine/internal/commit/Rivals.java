package dev.tine.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.ledger.Heads;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Head.OpenIntent;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes attempts that want the same receipts take turns.
 *
 * <p>Left alone, two such attempts would each win some of the receipts, be refused the others, and
 * undo all their writes, again and again. So an attempt with many shared receipts first publishes a
 * <em>reservation</em> that lists them, and then reads the other lanes' intents. Of two attempts
 * that do this, at least one sees the other. An attempt with few receipts only reads the intents.
 *
 * <p>The older of two reservations goes first, and the younger is withdrawn. An attempt that holds
 * a reservation waits only for younger ones and for attempts that are writing already, so no circle
 * of waits can form, and the oldest always gets its turn.
 *
 * <p>All this only saves work. The conditions on the receipts keep counts exact without it.
 */
final class Rivals {
  /** With no more shared receipts than this, a reservation costs more than a rare lost race. */
  private static final int FEW_RECEIPTS = 2;

  /** With more than this, a short wait costs less than losing a race to a small writer. */
  private static final int MANY_RECEIPTS = 100;

  private static final long LONGEST_ROUND_TRIP_MILLIS = 50;

  private final Context context;
  private final Map<ItemKey, Long> wanted;
  private final Attempts<?> attempts;
  private final LanePicker picker;
  private @Nullable LaneWriter reserved;
  private int waits;

  Rivals(Context context, Map<ItemKey, Long> wanted, Attempts<?> attempts, LanePicker picker) {
    this.context = context;
    this.wanted = context.allowedLanes() > 1 ? wanted : Map.of();
    this.attempts = attempts;
    this.picker = picker;
  }

  /** Takes a lane, reserves the receipts there, and returns once no other attempt is at them. */
  void reserveIfNeeded() {
    boolean cold = wanted.size() > FEW_RECEIPTS && context.heads().latest().count() == 0;
    if (!cold && !needsReservation()) {
      return;
    }
    context.heads().readAll(context.ledger());
    if (!needsReservation()) {
      return;
    }
    // Looking first saves a reservation that would have to be withdrawn.
    awaitRivals(wanted.keySet(), lane -> isOlderReservation(lane, Integer.MAX_VALUE));
    LaneWriter lane = picker.takeToReserve();
    reserved = lane;
    lane.publish(Intent.encodeReservation(wanted), attempts.since());
    Heads before = context.heads().latest();
    long asked = context.clock().now();
    Heads after = context.heads().readAll(context.ledger());
    if (wanted.size() > MANY_RECEIPTS
        && (attempts.hasLostReceipt() || showSmallWriters(before, after, lane.number()))) {
      // A writer with no reservation may have looked at the intents just before this one was there.
      context
          .clock()
          .sleep(
              2L
                  * WaitingLine.BRIEF_ROUND_TRIPS
                  * Math.min(LONGEST_ROUND_TRIP_MILLIS, context.clock().now() - asked));
      context.heads().readAll(context.ledger());
    }
    awaitRivals(wanted.keySet(), other -> other != lane.number());
  }

  private static boolean showSmallWriters(Heads before, Heads after, int ownLane) {
    return IntStream.range(0, after.count())
        .filter(lane -> lane != ownLane)
        .anyMatch(
            lane -> {
              OpenIntent open = after.open(lane);
              return after.committed(lane) != before.committed(lane)
                  || (open != null && open.parts() == 0);
            });
  }

  /** Starts the attempt again if it has just opened a second lane, and so now has rivals. */
  void requireReservationIfNeeded() {
    if (reserved == null && needsReservation()) {
      throw Interruption.stale("The receipts must be reserved first.");
    }
  }

  /**
   * For an attempt with no reservation: waits for any intent that lists a receipt which it still
   * needs.
   */
  void giveWay(Map<ItemKey, Item> items) {
    if (reserved != null) {
      return;
    }
    List<ItemKey> needed =
        wanted.keySet().stream()
            .filter(
                key ->
                    !(items.get(key) instanceof Receipt receipt
                        && receipt.position() != null
                        && !receipt.position().isList()))
            .toList();
    if (awaitRivals(needed, lane -> true)) {
      throw Interruption.stale("Another attempt was at the same receipts.");
    }
  }

  /**
   * Waits until the attempt that published at an epoch has ended, and ends it once its lease is
   * over.
   */
  void awaitEnd(int lane, long epoch) {
    while (true) {
      OpenIntent open = context.heads().latest().open(lane);
      if (open == null || open.epoch() != epoch) {
        return;
      }
      if (waitOrRecover(lane)) {
        return;
      }
    }
  }

  private boolean needsReservation() {
    return (wanted.size() > FEW_RECEIPTS && context.heads().latest().count() > 1)
        || (!wanted.isEmpty() && attempts.hasLostReceipt());
  }

  /**
   * Waits until none of these lanes has an intent that lists one of the receipts, and returns
   * whether there was one.
   */
  private boolean awaitRivals(Collection<ItemKey> receipts, IntPredicate lanes) {
    boolean met = false;
    while (!receipts.isEmpty()) {
      List<Integer> rivals =
          IntStream.range(0, context.heads().latest().count())
              .filter(lanes)
              .filter(lane -> listsAny(lane, receipts))
              .boxed()
              .toList();
      if (rivals.isEmpty()) {
        break;
      }
      LaneWriter own = reserved;
      if (own != null && rivals.stream().anyMatch(lane -> isOlderReservation(lane, own.number()))) {
        throw Interruption.stale("An older reservation goes first.");
      }
      met = true;
      int lane = rivals.get(0);
      awaitEnd(lane, requireNonNull(context.heads().latest().open(lane)).epoch());
      context.heads().readAll(context.ledger());
    }
    return met;
  }

  /**
   * Recovers a lane whose lease is over and returns true, or else waits a little and reads its head
   * again.
   */
  private boolean waitOrRecover(int lane) {
    Head head = context.heads().latest().get(lane);
    context.clock().requireTime("waiting for another attempt at the same records");
    if (picker.isAvailable(head)) {
      picker.recover(lane, head);
      return true;
    }
    if (waits == 0) {
      context.counts().laneWaits++;
    }
    if (reserved != null) {
      reserved.renewIfDue();
    }
    context.clock().backOff(waits++);
    context.heads().readOneWith(context.ledger(), lane, List.of());
    return false;
  }

  /** Of two reservations that are equally old, the one in the lower lane counts as older. */
  private boolean isOlderReservation(int lane, int ownLane) {
    OpenIntent open = context.heads().latest().open(lane);
    return open != null
        && open.isReservation()
        && (open.reservedSince() == attempts.since()
            ? lane < ownLane
            : open.reservedSince() < attempts.since());
  }

  private boolean listsAny(int lane, Collection<ItemKey> receipts) {
    OpenIntent open = context.heads().latest().open(lane);
    if (open == null) {
      context.shortcuts().listed.remove(lane);
      return false;
    }
    Shortcuts.Listed listed = context.shortcuts().listed.get(lane);
    if (listed == null || listed.epoch() != open.epoch()) {
      Optional<Intent> intent = new IntentStore(context.ledger(), lane).load(open);
      if (intent.isEmpty()) {
        // It has just been replaced or cleared. Taking it for a rival leads to a new read of the
        // head.
        return true;
      }
      listed =
          new Shortcuts.Listed(
              open.epoch(),
              intent.get().receipts().keySet().stream()
                  .mapToLong(Rivals::digest)
                  .sorted()
                  .toArray());
      context.shortcuts().listed.put(lane, listed);
    }
    Shortcuts.Listed known = listed;
    return receipts.stream().anyMatch(key -> known.has(digest(key)));
  }

  /**
   * FNV-1a of a receipt's partition key. A collision only causes a needless wait. All lists of ids
   * of one subject and day share a partition, so reserving the first reserves them all.
   */
  private static long digest(ItemKey key) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < key.partition().length(); i++) {
      hash = (hash ^ key.partition().charAt(i)) * 0x100000001b3L;
    }
    return hash;
  }
}
