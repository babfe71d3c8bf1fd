package dev.tine.internal.commit;

import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Work that is to commit as one txid. Each attempt calls {@link #isNeeded} and then {@link
 * #prepare}, and a failed attempt is followed by another, so neither may have a lasting effect.
 *
 * @param <R> what the caller wants to know about the work once it has committed
 */
public interface Transaction<R> {
  /** The receipts that tell whether the work is done, and any other items to read with them. */
  List<ItemKey> reads();

  /**
   * The receipts that an unrelated transaction may want at the same time, such as those of event
   * ids, each with the epoch second at which it would expire.
   */
  Map<ItemKey, Long> sharedReceipts();

  /**
   * A name that no two live writers have at once, or "". A lane that is held under this name
   * belongs to a dead attempt, and is taken over without waiting for its lease.
   */
  default String holder() {
    return "";
  }

  /** The lane that it must commit in, if it changes cells that only this lane may write. */
  default OptionalInt lane() {
    return OptionalInt.empty();
  }

  /** Whether {@link #prepare} takes so little time that the lane need not be claimed for it. */
  boolean isQuick();

  /**
   * Takes the items that were read, and says whether anything is left to do. Every receipt among
   * them is committed.
   */
  boolean isNeeded(Map<ItemKey, Item> items);

  /** Works out what to write. It may read, and must not write. */
  WriteSet<R> prepare(LaneView lane);
}
