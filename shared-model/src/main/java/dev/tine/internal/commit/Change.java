package dev.tine.internal.commit;

import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.Cell;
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
