package dev.tine.internal.read;

import dev.tine.internal.LimitExceeded;
import dev.tine.internal.Limits;
import dev.tine.internal.store.CellReader;
import dev.tine.internal.store.Value;
import java.util.List;

/** Counts the keys and bytes that ranges visit, and stops them at the limits. */
public final class RangeBudget {
  private int keys;
  private long bytes;

  void count(List<Value> sharesOfKey) {
    if (++keys > Limits.RANGE_KEYS_PER_QUERY) {
      throw new LimitExceeded(
          "Ranges may visit at most %s keys. Read a longer prefix, or page through it over HTTP."
              .formatted(Limits.RANGE_KEYS_PER_QUERY));
    }
    for (Value share : sharesOfKey) {
      bytes = CellReader.requireRoom(bytes + share.bytes().size());
    }
  }
}
