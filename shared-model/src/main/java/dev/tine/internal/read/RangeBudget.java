package dev.tine.internal.read;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Value;
import java.util.List;

/** Counts the keys and bytes that ranges visit, and stops them at the limits. */
final class RangeBudget {
  private final CellReader bytes;
  private int keys;

  RangeBudget(Store store) {
    this.bytes = new CellReader(store);
  }

  void count(List<Value> sharesOfKey) {
    if (++keys > Limits.RANGE_KEYS_PER_QUERY) {
      throw new TineException(
          TineException.Kind.TOO_LARGE,
          "Ranges may visit at most %s keys. Read a longer prefix, or page through it over HTTP."
              .formatted(Limits.RANGE_KEYS_PER_QUERY));
    }
    sharesOfKey.forEach(share -> bytes.count(share.bytes().size()));
  }
}
