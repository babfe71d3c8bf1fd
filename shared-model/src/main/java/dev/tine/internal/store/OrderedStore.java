package dev.tine.internal.store;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A store that can list its items. Ranges and exports need this of a state's store. The store that
 * holds the log must have it too.
 */
public interface OrderedStore extends ScannableStore {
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
  @Override
  Page scan(Table table, String partitionPrefix, @Nullable ItemKey after, int limit);

  /** Every item of a small partition whose sort keys start with a letter or a digit. */
  default List<Item> all(Table table, String partition) {
    List<Item> items = new ArrayList<>();
    ItemKey after = null;
    do {
      Page page = query(table, partition, "0", "~", after, 1_000);
      items.addAll(page.items());
      after = page.next();
    } while (after != null);
    return items;
  }

  @Override
  default OrderedStore with(Patience patience) {
    return this;
  }

  /** At most the limit's number of items. Even an empty page is the last only if next is null. */
  record Page(List<Item> items, @Nullable ItemKey next) {}
}
