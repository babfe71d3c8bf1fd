package dev.tine.internal.store;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the protocol needs of a database: consistent reads, and writes that are conditional on
 * one item. The items of one call are independent: they are handled in any order or at once, and
 * never atomically. A call that cannot finish throws {@link StoreException}.
 */
public interface Store {
  /** Reads items consistently. A key with no item has no entry. Keys may repeat. */
  Map<ItemKey, Item> get(Collection<ItemKey> keys);

  /**
   * Puts each item if the stored one has the expected version, and returns the puts that were
   * refused. A refused put may still have landed, if a reply was lost and the request sent again.
   * Whether it returns or throws, every request has been awaited. No two puts have the same key.
   */
  List<Put> put(List<Put> puts);

  /** Deletes items, present or not, without a condition. */
  void delete(Collection<ItemKey> keys);

  /**
   * Reads consistently, in order, items of one partition whose sort key is at least {@code from}
   * and at most {@code to}. Neither is empty, and {@code from} is not past {@code to}.
   *
   * @param after where the page before ended, within the bounds; null for the first page
   */
  Page query(
      Table table, String partition, String from, String to, @Nullable ItemKey after, int limit);

  /**
   * Reads consistently items whose partition key starts with a prefix. The items of a partition
   * come together and in order; partitions come in any fixed order.
   *
   * @param after a key, stored or not, after which to go on; null for the first page
   */
  Page scan(Table table, String partitionPrefix, @Nullable ItemKey after, int limit);

  /**
   * A conditional write.
   *
   * @param expected the version that the stored item must have, or {@link #ABSENT}
   */
  record Put(Item item, long expected) {
    public static final long ABSENT = 0;

    /** Puts {@code item} in the place of {@code old}, which is null if there was nothing. */
    public static Put replacing(@Nullable Item old, Item item) {
      return new Put(item, old == null ? ABSENT : old.version());
    }
  }

  /** At most the limit's number of items. Even an empty page is the last only if next is null. */
  record Page(List<Item> items, @Nullable ItemKey next) {}
}
