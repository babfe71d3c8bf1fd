package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.read.CellReader;
import dev.tine.internal.store.Cell;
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
import org.jspecify.annotations.Nullable;

/**
 * Ends whatever attempt has a lane: undoes its txid or, if that is sealed, finishes it. It runs no
 * user code. It may die or be overtaken at any point, and the next recovery goes on from there.
 */
final class Recovery {
  private final Invocation call;
  private final Lane lane;

  /**
   * Recovers from {@code head} and no later one. It has an attempt id of its own even when an
   * attempt undoes itself, so that it never takes that attempt's late commit for its own claim.
   */
  Recovery(Invocation call, int number, Head head, String holder) {
    this.call = call;
    this.lane = new Lane(call, number, head, holder);
  }

  void run() {
    OpenIntent open = lane.head().open();
    if (open == null || call.millisLeft() <= 0) {
      lane.release(open);
      return;
    }
    // Raising the epoch comes first: from here on the attempt cannot commit, or it has already and
    // this is refused.
    lane.claim();
    Intents intents = new Intents(call, lane);
    try {
      Intent intent = intents.load(open);
      if (open.sealed()) {
        finish(intent, open.epoch());
        lane.commit(intent.totals());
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
    intents.sweep();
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
    for (int from = 0; from < keys.size(); from += CellReader.LARGE_SLICE) {
      List<ItemKey> left = keys.subList(from, Math.min(keys.size(), from + CellReader.LARGE_SLICE));
      while (!left.isEmpty()) {
        lane.keepAlive("recovering lane " + lane.number());
        Map<ItemKey, Item> found = call.store().get(left);
        List<Put> puts = new ArrayList<>();
        for (ItemKey key : left) {
          Item next = rule.apply(key, found.get(key));
          if (next != null) {
            puts.add(Put.replacing(found.get(key), next));
          }
        }
        left = call.store().put(puts).stream().map(put -> put.item().key()).toList();
      }
    }
  }
}
