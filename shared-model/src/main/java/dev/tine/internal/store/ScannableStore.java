package dev.tine.internal.store;

import org.jspecify.annotations.Nullable;

/** A store that can go through all its items, if slowly. Only the upgrade has it do so. */
public interface ScannableStore extends Store {
  /**
   * Reads consistently items whose partition key starts with a prefix, in any fixed order.
   *
   * @param after where the page before ended, or the key of one of its items; null for the first
   */
  OrderedStore.Page scan(Table table, String partitionPrefix, @Nullable ItemKey after, int limit);
}
