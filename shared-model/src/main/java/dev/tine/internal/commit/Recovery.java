package dev.tine.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.CellReader;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Head.OpenIntent;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Receipt.Owner;
import dev.tine.internal.store.Store.Put;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Ends whatever attempt has a lane: undoes its txid or, if that is sealed, finishes it. It runs no
 * user code. It may die or be overtaken at any point, and the next recovery goes on from there.
 */
final class Recovery {
  private final Context context;
  private final LaneWriter lane;

  /**
   * Recovers from {@code head} and from no later one. A recovery has an attempt id of its own, even
   * when an attempt undoes itself. Otherwise that attempt's commit, landing late, could be mistaken
   * for the recovery's claim.
   */
  Recovery(Context context, int number, Head head, String holder) {
    this.context = context;
    this.lane = new LaneWriter(context, number, head, holder, 0);
  }

  void run() {
    OpenIntent open = lane.head().open();
    if (open != null && open.isReservation()) {
      // [reservations-write-nothing] There is nothing to undo. This write raises the epoch, so the
      // attempt can no longer put an intent in its reservation's place.
      lane.release(null);
      lane.intents().delete(open);
    } else if (open == null || context.clock().millisLeft() <= 0) {
      lane.release(open);
    } else {
      Runnable otherRenewal = context.keeper().keep(lane::renewIfDue);
      try {
        end(open);
      } finally {
        context.keeper().keep(otherRenewal);
      }
    }
  }

  private void end(OpenIntent open) {
    // Raising the epoch comes first. After it the attempt cannot commit; if it has committed
    // already, this write is refused.
    lane.claim();
    try {
      Intent intent = lane.intents().load(open).orElseThrow(() -> missing(open));
      intent =
          intent.with(
              context
                  .ledger()
                  .cellsToRecover(
                      intent.cells().stream().map(change -> change.old().key()).toList()));
      if (open.sealed()) {
        finish(intent, open.epoch());
        lane.commit(intent.totals(), UnaryOperator.identity());
      } else {
        undo(intent, open.epoch(), lane.head().epoch());
        lane.release(null);
      }
    } catch (Interruption e) {
      if (e.reason() == Interruption.Reason.OUT_OF_TIME) {
        lane.release(open);
      }
      throw e;
    }
    lane.intents().sweep();
  }

  /** A missing intent is never taken for an empty one. Another recovery may have deleted it. */
  private TineException missing(OpenIntent open) {
    lane.confirm();
    return new TineException(
        Kind.CONFLICT,
        ("Lane %s points to intent %s, which is missing from the table, so txid %s cannot be"
                + " undone. Restore both tables, whole, to one time.")
            .formatted(lane.number(), open.attempt(), lane.txid()));
  }

  private void undo(Intent intent, long failedEpoch, long epoch) {
    long txid = lane.txid();
    // [undo-absent-keys] Every listed cell is written, also one that the attempt did not get to:
    // its write may still be on the way, and the replay may not have that key. A cell with a later
    // epoch has been undone already.
    rewrite(
        intent.sealable() ? List.of() : intent.cells().stream().map(c -> c.old().key()).toList(),
        (key, stored) -> {
          Cell cell = stored == null ? Cell.absent(key) : (Cell) stored;
          return cell.epoch() > failedEpoch
              ? null
              : cell.opaque(txid, epoch, cell.before(txid), cell.expires());
        });
    rewrite(
        List.copyOf(intent.receipts().keySet()),
        (key, stored) -> {
          Receipt old = stored == null ? Receipt.absent(key) : (Receipt) stored;
          long version = old.version() + 1;
          long expires = Math.max(old.expires(), requireNonNull(intent.receipts().get(key)));
          if (new Owner(lane.number(), txid, failedEpoch).equals(old.owner())) {
            return new Receipt(key, version, old.prev(), null, null, expires);
          }
          // [touch-receipts] A new version refuses the attempt's write if that is still on the way.
          return new Receipt(key, version, old.position(), old.prev(), old.owner(), expires);
        });
  }

  /**
   * Writes what the sealed attempt would have, under its epoch. A cell that has reached that epoch
   * is skipped. Its txid would not tell: an undo of an earlier attempt may have left the same one.
   */
  private void finish(Intent intent, long sealedEpoch) {
    long txid = lane.txid();
    Map<ItemKey, Change> changes = new LinkedHashMap<>();
    intent.cells().forEach(change -> changes.put(change.old().key(), change));
    rewrite(
        List.copyOf(changes.keySet()),
        (key, stored) -> {
          Cell cell = stored == null ? Cell.absent(key) : (Cell) stored;
          Change change = requireNonNull(changes.get(key));
          return cell.epoch() >= sealedEpoch
              ? null
              : new Change(cell, change.kind(), change.next(), change.expires())
                  .put(txid, sealedEpoch)
                  .item();
        });
  }

  private interface Rule {
    /** What to put in the place of a stored item, or null to leave it. */
    @Nullable Item apply(ItemKey key, @Nullable Item stored);
  }

  /** Reads and replaces items, again where one changes in between, until none is left. */
  private void rewrite(List<ItemKey> keys, Rule rule) {
    int slice = Math.min(CellReader.LARGE_SLICE, context.pace().slice());
    for (int from = 0; from < keys.size(); from += slice) {
      List<ItemKey> left = keys.subList(from, Math.min(keys.size(), from + slice));
      while (!left.isEmpty()) {
        lane.keepAlive("recovering lane " + lane.number());
        Map<ItemKey, Item> found = context.store().get(left);
        List<Put> puts = new ArrayList<>();
        for (ItemKey key : left) {
          Item next = rule.apply(key, found.get(key));
          if (next != null) {
            puts.add(Put.replacing(found.get(key), next));
          }
        }
        left = context.store().put(puts).stream().map(put -> put.item().key()).toList();
      }
    }
  }
}
