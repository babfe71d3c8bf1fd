package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.read.CellReader;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Head.OpenIntent;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.StoreException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One writer's hold on a lane. Each method writes the head, conditional on the epoch that this
 * writer last saw, and throws an {@link Interruption} if another has been there.
 */
final class Lane {
  /** Leases only keep live writers from fencing each other. Nothing is safe or unsafe by them. */
  private static final long LEASE_MILLIS = 6_000;

  /** Writes between two looks at the lease and the deadline. */
  private static final int SLICE = 500;

  private final Invocation call;
  private final int number;
  private final String attempt;
  private final String holder;
  private Head head;
  private boolean touched;

  Lane(Invocation call, int number, Head head, String holder) {
    this.call = call;
    this.number = number;
    this.head = head;
    this.holder = holder;
    this.attempt = call.newId();
  }

  /** Whether someone seems to be at work. A lease too long to be true is from a wrong clock. */
  static boolean isLeased(Head head, long now) {
    return head.leaseUntil() > now && head.leaseUntil() <= now + 2 * LEASE_MILLIS;
  }

  int number() {
    return number;
  }

  String attempt() {
    return attempt;
  }

  /** The head as this writer last knew it. */
  Head head() {
    return head;
  }

  /** The txid to write, which a failed attempt may have had before. */
  long txid() {
    return head.committed() + 1;
  }

  /** The epoch that the next write to the head will give it. [fresh-epoch-for-writes] */
  long nextEpoch() {
    return head.epoch() + 1;
  }

  /** Whether a write to the head has been sent, whatever became of it. */
  boolean isTouched() {
    return touched;
  }

  /** Takes the lane, or renews the lease, and leaves any intent as it is. */
  void claim() {
    hold(head.open());
  }

  void publish(OpenIntent intent) {
    hold(intent);
  }

  void seal() {
    OpenIntent open = requireNonNull(head.open());
    hold(new OpenIntent(open.attempt(), open.epoch(), open.parts(), open.inline(), true));
  }

  /** One write sets the txid, clears the intent and frees the lane. */
  void commit(Head.Totals added) {
    write(txid(), 0, null, head.totals().plus(added));
  }

  /** Frees the lane, with an intent that is still to be recovered or with none. */
  void release(@Nullable OpenIntent left) {
    write(head.committed(), 0, left, head.totals());
  }

  /** Renews a lease that is half over, and stops in time for the deadline. */
  void keepAlive(String doing) {
    call.requireTime(doing);
    if (touched && head.leaseUntil() - call.host.now() < LEASE_MILLIS / 2) {
      claim();
    }
  }

  /** Throws unless the head is still as this writer knows it. */
  void confirm() {
    if (!call.ledger.head(number).equals(head)) {
      throw lost();
    }
  }

  /** Writes cells and receipts, in parallel. A refused write ends the attempt. */
  void writeAll(List<Put> puts) {
    for (int from = 0; from < puts.size(); from += SLICE) {
      keepAlive("writing a batch");
      List<Put> slice = puts.subList(from, Math.min(puts.size(), from + SLICE));
      long start = call.host.now();
      List<Put> refused = call.store().put(slice);
      call.warm.measured(slice.size(), call.host.now() - start);
      if (!refused.isEmpty() && !haveLanded(refused)) {
        throw Interruption.contended("Another writer has been at a cell or a receipt.");
      }
    }
  }

  private void hold(@Nullable OpenIntent open) {
    write(head.committed(), call.host.now() + LEASE_MILLIS, open, head.totals());
  }

  private void write(long committed, long lease, @Nullable OpenIntent open, Head.Totals totals) {
    Head next =
        new Head(
            head.key(),
            nextEpoch(),
            committed,
            attempt,
            lease,
            lease == 0 ? "" : holder,
            open,
            totals);
    List<Put> put = List.of(Put.replacing(head, next));
    touched = true;
    try {
      if (!call.store().put(put).isEmpty() && !haveLanded(put)) {
        throw lost();
      }
    } catch (StoreException e) {
      if (!haveLanded(put)) {
        throw e;
      }
    }
    head = next;
  }

  /**
   * Whether these very puts are what is stored: a request that is sent again after its reply was
   * lost fails its own condition. Nothing is ever written a second time on the strength of this.
   */
  private boolean haveLanded(List<Put> puts) {
    for (int from = 0; from < puts.size(); from += CellReader.LARGE_SLICE) {
      List<Put> some = puts.subList(from, Math.min(puts.size(), from + CellReader.LARGE_SLICE));
      Map<ItemKey, Item> found = call.store().get(some.stream().map(p -> p.item().key()).toList());
      if (!some.stream().allMatch(put -> isSame(put.item(), found.get(put.item().key())))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Two writers can make the same version of a head or a receipt, so the attempt id or the owner
   * must match too. A cell's epoch is one attempt's alone, and the store may respell its number.
   */
  private static boolean isSame(Item written, @Nullable Item stored) {
    return written instanceof Cell
        ? stored != null && stored.version() == written.version()
        : written.equals(stored);
  }

  private Interruption lost() {
    return Interruption.contended("Another writer has taken lane " + number + ".");
  }
}
