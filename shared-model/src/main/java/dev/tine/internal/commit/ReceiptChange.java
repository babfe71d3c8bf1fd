package dev.tine.internal.commit;

import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Receipt.Owner;
import dev.tine.internal.store.Receipt.Position;
import dev.tine.internal.store.Store.Put;

/**
 * What a txid makes of one receipt.
 *
 * @param expires epoch seconds, or {@link Item#NEVER}
 */
public record ReceiptChange(Receipt old, Position next, long expires) {
  /** The write, which is conditional on the version that was read. */
  Put put(Owner owner) {
    return Put.replacing(
        old, new Receipt(old.key(), old.version() + 1, next, old.position(), owner, expires));
  }
}
