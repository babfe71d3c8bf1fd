package dev.tine.internal.commit;

import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Value;
import org.jspecify.annotations.Nullable;

/**
 * What a txid makes of one cell.
 *
 * @param kind the rule by which the cell is written
 * @param next its value after the txid; null for nothing
 * @param expires epoch seconds, or {@link Item#NEVER}
 */
public record Change(Cell old, Guarantee kind, @Nullable Value next, long expires) {
  private static final long TOMBSTONE_SECONDS = 24 * 60 * 60;

  /**
   * A change that leaves only {@code rest} in a cell, also as its previous value. What it takes out
   * is gone even if its txid is undone.
   */
  public static Change erasing(Cell old, @Nullable Value rest, long expires) {
    Cell without =
        new Cell(old.key(), old.epoch(), old.txid(), rest, old.prevTxid(), rest, old.expires());
    return new Change(without, Guarantee.OPAQUE, rest, expires);
  }

  /**
   * [tombstones-stay] A change that empties a cell, and lets the store delete it once no request
   * can still be on its way. The version of a deleted cell starts again, so a late write could
   * bring it back.
   *
   * @param now epoch milliseconds
   */
  public static Change tombstone(Cell old, long now) {
    return erasing(old, null, now / 1000 + TOMBSTONE_SECONDS);
  }

  /**
   * The write. [fence-by-epoch] It is conditional on the epoch that was read, so it is refused once
   * a recovery or a later txid has been at the cell, however late it arrives.
   */
  Store.Put put(long txid, long epoch) {
    Cell cell =
        kind == Guarantee.OPAQUE
            ? old.opaque(txid, epoch, next, expires)
            : new Cell(old.key(), epoch, txid, next, 0, null, expires);
    return Store.Put.replacing(old, cell);
  }
}
