package dev.tine.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Head.OpenIntent;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Receipt.Owner;
import dev.tine.internal.store.Store.Put;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The commit protocol: one attempt at committing a transaction as one txid. The steps have the
 * numbers that they have in docs/guarantees.md, which explains why they are safe. A name in
 * brackets marks a rule whose loss the simulation is known to catch.
 *
 * <p>Any failure ends the attempt, and it is never resumed. The next attempt reads the receipts
 * again, and they decide what is still to do.
 */
final class Protocol<R> {
  private final Context context;
  private final Transaction<R> transaction;
  private final Attempts<R> attempts;
  private final LanePicker picker;
  private final Rivals rivals;
  private final long started;

  Protocol(Context context, Transaction<R> transaction, Attempts<R> attempts) {
    this.context = context;
    this.transaction = transaction;
    this.attempts = attempts;
    this.picker = new LanePicker(context, transaction, attempts);
    this.rivals = new Rivals(context, transaction.sharedReceipts(), attempts, picker);
    this.started = context.clock().now();
  }

  /** Makes the attempt. A rehearsal ends after step 4, before anything is published. */
  Answer<R> run(boolean rehearsal) {
    Answer<R> answer;
    try {
      answer = steps(rehearsal);
    } catch (RuntimeException e) {
      picker.giveUp();
      throw e;
    }
    picker.giveUp();
    return answer;
  }

  private Answer<R> steps(boolean rehearsal) {
    // 1. If other writers may want the same receipts, reserve them and wait for our turn.
    rivals.reserveIfNeeded();

    // 2. Read the receipts, and drop the work that committed ones cover.
    long orders = ordersVersion();
    Map<ItemKey, Item> items = readCommittedReceipts();
    Optional<Answer<R>> landedAfterAll = attempts.confirm(owners(items), context.clock().now());
    if (landedAfterAll.isPresent()) {
      return landedAfterAll.get();
    }
    if (!transaction.isNeeded(items)) {
      return new Answer.AlreadyDone<>();
    }
    rivals.giveWay(items);

    // 3. Take a lane. If an attempt has died there, this recovers the lane and starts again.
    LaneWriter lane = picker.take();
    rivals.requireReservationIfNeeded();

    // 4. Work out the write set in memory, from the lane's cells and the manifest's orders.
    // [receipts-after-orders] Receipts that were read under older orders may lack a record that
    // has been committed and erased since, and which this attempt would write once more.
    if (orders != ordersVersion()) {
      throw Interruption.stale("The orders have changed since the receipts were read.");
    }
    lane.obey(orders);
    WriteSet<R> set = transaction.prepare(new LaneView(context, lane, picker.cells()));
    if (rehearsal) {
      return new Answer.Rehearsed<>(set.result());
    }
    context.clock().requireTime("before publishing a batch");
    if (!context.pace().fits(set, context.clock().millisLeft())) {
      return new Answer.Split<>(
          set.result(), context.pace().writesOfPart(context.clock().millisLeft()));
    }
    return commit(lane, set);
  }

  private Answer<R> commit(LaneWriter lane, WriteSet<R> set) {
    // 5. Publish the intent. Every write that follows carries the epoch that this gives the head.
    Owner owner = lane.nextOwner();
    lane.publish(Intent.encode(set), 0);
    // Only now does the owner stand for this attempt alone. Until the head was written, a rival
    // for the lane had the same txid and epoch in mind, and its receipts would have looked like
    // ours.
    attempts.published(owner, lane.attempt(), set.result(), started);

    // 6. Write any files, and then the receipts and the cells. [file-before-cell] A sealed txid
    // can no longer be undone, so it must own its receipts before it is sealed, and be sealed
    // before it writes a cell.
    set.attachments().forEach(Attachment::write);
    List<Put> receiptPuts = set.receipts().stream().map(change -> change.put(owner)).toList();
    List<Put> cellPuts =
        set.cells().stream().map(change -> change.put(owner.txid(), owner.epoch())).toList();
    if (set.sealed()) {
      lane.writeAll(receiptPuts);
      requireInTime(set);
      lane.seal();
      lane.writeAll(cellPuts);
    } else {
      List<Put> puts = new ArrayList<>(receiptPuts);
      puts.addAll(cellPuts);
      lane.writeAll(puts);
      requireInTime(set);
    }

    // 7. Commit, with one write to the head.
    OpenIntent intent = requireNonNull(lane.head().open());
    lane.commit(set.totals(), set.notes());
    context.heads().wrote(lane.number(), lane.head());
    picker.cells().committed(cellPuts, lane.head().epoch());
    ReadAhead.remember(context.shortcuts(), picker.cells(), cellPuts);
    lane.intents().delete(intent);
    set.attachments().forEach(Attachment::committed);
    return attempts.committed(context.clock().now());
  }

  /**
   * [heads-before-receipts] A receipt is judged by heads that were read before it. Heads read later
   * could show its txid as committed by another attempt, after the receipt's own was undone. The
   * heads that are read together with the receipts serve to pick a lane, and to judge the receipts
   * of the next attempt.
   */
  private Map<ItemKey, Item> readCommittedReceipts() {
    Heads before = context.heads().latest();
    Map<ItemKey, Item> items = context.heads().readWith(context.ledger(), transaction.reads());
    Heads after = context.heads().latest();
    for (Owner owner : owners(items)) {
      // The later heads can only be behind if a table was restored. Then they are the ones to
      // believe.
      if (!before.hasCommitted(owner) || !after.hasCommitted(owner)) {
        requireExplained(owner, before, after);
        rivals.awaitEnd(owner.lane(), owner.epoch());
        throw Interruption.stale("A receipt belongs to an attempt that has not committed.");
      }
    }
    return items;
  }

  /** An uncommitted receipt belongs to an open intent. If it does not, the tables disagree. */
  private void requireExplained(Owner owner, Heads before, Heads after) {
    if (after.hasCommitted(owner)) {
      return;
    }
    Head earlier = owner.lane() < before.count() ? before.get(owner.lane()) : null;
    boolean outlivedUndo =
        earlier != null
            && earlier.epoch() >= owner.epoch()
            && earlier.committed() < owner.txid()
            && (earlier.open() == null || earlier.open().epoch() != owner.epoch());
    if (outlivedUndo || context.ledger().head(owner.lane()).epoch() < owner.epoch()) {
      throw new TineException(
          Kind.CONFLICT,
          ("A receipt is from txid %s of lane %s, which the state table knows nothing of. One of"
                  + " the two tables must have been restored. Restore both, whole, to one time.")
              .formatted(owner.txid(), owner.lane()));
    }
  }

  private long ordersVersion() {
    return context.heads().latest().orders().version();
  }

  private void requireInTime(WriteSet<R> set) {
    if (context.clock().now() >= set.commitBefore()) {
      throw Interruption.stale("A window has closed since the batch was computed.");
    }
  }

  /** The attempts that wrote these receipts, in the order in which the transaction names them. */
  private Set<Owner> owners(Map<ItemKey, Item> items) {
    Set<Owner> owners = new LinkedHashSet<>();
    for (ItemKey key : transaction.reads()) {
      if (items.get(key) instanceof Receipt receipt && receipt.owner() != null) {
        owners.add(receipt.owner());
      }
    }
    return owners;
  }
}
