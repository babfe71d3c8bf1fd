package dev.tine.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.CellReader;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Head.OpenIntent;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt.Owner;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's writes to a lane. Each write to the head is conditional on the epoch that this
 * writer last saw, and throws an {@link Interruption} if another writer has been there.
 */
final class LaneWriter {
  /** A lease only keeps live writers from interrupting each other. No count depends on it. */
  private static final long LEASE_MILLIS = 6_000;

  private final Context context;
  private final int number;
  private final String attempt;
  private final String holder;
  private final long ticket;
  private final IntentStore intents;

  /**
   * Held during a write to the head, so that a throttled request does not renew the lease
   * meanwhile.
   */
  private final AtomicInteger headWrites = new AtomicInteger();

  private volatile Head head;
  private volatile boolean mayHold;
  private volatile long orders;

  /** Starts from a head that was read. The ticket is that of the lane's queue, or 0 for none. */
  LaneWriter(Context context, int number, Head head, String holder, long ticket) {
    this.context = context;
    this.number = number;
    this.head = head;
    this.orders = head.orders();
    this.holder = holder;
    this.ticket = ticket;
    this.attempt = context.clock().newId();
    this.intents = new IntentStore(context.ledger(), number);
  }

  /**
   * Whether someone seems to be at work. A lease that ends too far ahead comes from a wrong clock.
   */
  static boolean isLeased(Head head, long now) {
    return head.leaseUntil() > now && head.leaseUntil() <= now + 2 * LEASE_MILLIS;
  }

  int number() {
    return number;
  }

  String attempt() {
    return attempt;
  }

  IntentStore intents() {
    return intents;
  }

  /** The head as this writer last knew it. */
  Head head() {
    return head;
  }

  /** The txid to write. A failed attempt may have had the same one. */
  long txid() {
    return head.committed() + 1;
  }

  /** What this attempt will be known as, if its next write to the head publishes its intent. */
  Owner nextOwner() {
    return new Owner(number, txid(), nextEpoch());
  }

  /** Whether this writer has sent a write that takes the lane, and has not freed it since. */
  boolean mayHold() {
    return mayHold;
  }

  /**
   * [orders-never-go-back] Says which version of the orders this attempt obeys. Its next write puts
   * that into the head. The manifest and the head are read in no order, so the head may have a
   * later version. The attempt must then read again.
   */
  void obey(long version) {
    if (version < head.orders()) {
      throw Interruption.stale("The lane has reached later orders than the manifest has.");
    }
    orders = version;
  }

  /** Takes the lane or renews the lease, and leaves any intent as it is. */
  void claim() {
    hold(head.open());
  }

  /**
   * Stores an intent and points the head to it, in the place of this attempt's reservation if it
   * has one.
   *
   * @param reservedSince as in {@link OpenIntent}
   */
  void publish(Bytes intent, long reservedSince) {
    OpenIntent reservation = head.open();
    // The intent is stored under the next epoch, so no renewal may use that epoch up.
    headWrites.incrementAndGet();
    try {
      OpenIntent open = intents.store(intent, attempt, nextEpoch(), reservedSince);
      try {
        hold(open);
      } catch (Interruption e) {
        if (open.parts() > 0) {
          intents.sweep();
        }
        throw e;
      }
    } finally {
      headWrites.decrementAndGet();
    }
    if (reservation != null) {
      intents.delete(reservation);
    }
  }

  void seal() {
    hold(requireNonNull(head.open()).seal());
  }

  /** One write sets the txid, clears the intent and frees the lane. */
  void commit(Head.Totals added, UnaryOperator<Head.Notes> notes) {
    write(txid(), 0, null, head.totals().plus(added), notes.apply(head.notes()));
  }

  /** Frees the lane, with an intent that is still to be recovered or with none. */
  void release(@Nullable OpenIntent left) {
    write(head.committed(), 0, left, head.totals(), head.notes());
  }

  /** Renews a lease that is half over, and ends the attempt in time for the deadline. */
  void keepAlive(String doing) {
    context.clock().requireTime(doing);
    renewIfDue();
  }

  /** Any thread of a throttled call may come here, and one of them at a time renews the lease. */
  void renewIfDue() {
    if (mayHold && headWrites.compareAndSet(0, 1)) {
      try {
        if (head.leaseUntil() - context.clock().now() < LEASE_MILLIS / 2) {
          claim();
        }
      } finally {
        headWrites.decrementAndGet();
      }
    }
  }

  /** Throws unless the head is still as this writer knows it. */
  void confirm() {
    Head stored = context.ledger().head(number);
    if (!stored.equals(head)) {
      throw lost();
    }
  }

  /** Writes cells and receipts, in parallel. A refused write ends the attempt. */
  void writeAll(List<Put> puts) {
    for (int from = 0; from < puts.size(); ) {
      keepAlive("writing a batch");
      List<Put> slice = puts.subList(from, Math.min(puts.size(), from + context.pace().slice()));
      from += slice.size();
      long start = context.clock().now();
      List<Put> refused = context.store().put(slice);
      context.pace().measure(slice.size(), context.clock().now() - start);
      if (!refused.isEmpty() && !haveLanded(refused)) {
        throw new Interruption(
            Interruption.Reason.LOST_WRITE, "Another writer has been at a cell or a receipt.");
      }
    }
  }

  /** [fresh-epoch-for-writes] Every write to the head gives it a new epoch. */
  private long nextEpoch() {
    return head.epoch() + 1;
  }

  private void hold(@Nullable OpenIntent open) {
    write(
        head.committed(), context.clock().now() + LEASE_MILLIS, open, head.totals(), head.notes());
  }

  private void write(
      long committed, long lease, @Nullable OpenIntent open, Head.Totals totals, Head.Notes notes) {
    Head next =
        new Head(
            head.key(),
            nextEpoch(),
            committed,
            attempt,
            lease,
            lease == 0 ? "" : holder,
            open,
            totals,
            notes.serving(ticket),
            orders);
    List<Put> put = List.of(Put.replacing(head, next));
    mayHold = true;
    headWrites.incrementAndGet();
    try {
      if (!context.store().put(put).isEmpty() && !haveLanded(put)) {
        mayHold = false;
        throw lost();
      }
    } catch (StoreException e) {
      if (!haveLanded(put)) {
        throw e;
      }
    } finally {
      headWrites.decrementAndGet();
    }
    head = next;
    mayHold = lease != 0;
  }

  /**
   * Whether these very puts are what is stored. If a write lands and its reply is lost, the client
   * sends it again, and the copy is refused because of the original. Reading the item back tells
   * that case from a lost race. Nothing is ever written a second time because of this check.
   */
  private boolean haveLanded(List<Put> puts) {
    for (int from = 0; from < puts.size(); from += CellReader.LARGE_SLICE) {
      List<Put> some = puts.subList(from, Math.min(puts.size(), from + CellReader.LARGE_SLICE));
      Map<ItemKey, Item> found =
          context.store().get(some.stream().map(p -> p.item().key()).toList());
      if (!some.stream().allMatch(put -> isSame(put.item(), found.get(put.item().key())))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Two writers can make the same version of a head or a receipt, so those are compared in full,
   * with their attempt id or owner. A cell is compared by its epoch, which only one attempt has,
   * because the store may spell its number differently.
   */
  private static boolean isSame(Item written, @Nullable Item stored) {
    return written instanceof Cell
        ? stored != null && stored.version() == written.version()
        : written.equals(stored);
  }

  private Interruption lost() {
    return new Interruption(
        Interruption.Reason.LOST_LANE, "Another writer has taken lane " + number + ".");
  }
}
