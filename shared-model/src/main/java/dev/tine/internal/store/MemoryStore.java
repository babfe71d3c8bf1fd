package dev.tine.internal.store;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A store on the heap, for tests and benchmarks. Nothing in it expires by itself. */
public final class MemoryStore implements OrderedStore {
  private static final Comparator<ItemKey> ORDER =
      Comparator.comparing(ItemKey::table)
          .thenComparing(ItemKey::partition, ItemKey::compare)
          .thenComparing(ItemKey::sort, ItemKey::compare);

  private final Map<ItemKey, Item> items = new HashMap<>();
  private final NavigableSet<ItemKey> order = new TreeSet<>(ORDER);

  @Override
  public Sizes sizes() {
    return new Sizes(400 << 10, 1 << 10);
  }

  @Override
  public synchronized Map<ItemKey, Item> get(Collection<ItemKey> keys) {
    Map<ItemKey, Item> found = new HashMap<>();
    for (ItemKey key : keys) {
      Item item = items.get(key);
      if (item != null) {
        found.put(key, item);
      }
    }
    return found;
  }

  @Override
  public synchronized List<Put> put(List<Put> puts) {
    List<Put> refused = new ArrayList<>();
    for (Put put : puts) {
      ItemKey key = put.item().key();
      Item stored = items.get(key);
      if ((stored == null ? Put.ABSENT : stored.version()) != put.expected()) {
        refused.add(put);
      } else if (items.put(key, put.item()) == null) {
        order.add(key);
      }
    }
    return refused;
  }

  @Override
  public synchronized void delete(Collection<ItemKey> keys) {
    for (ItemKey key : keys) {
      items.remove(key);
      order.remove(key);
    }
  }

  @Override
  public synchronized Page query(
      Table table, String partition, String from, String to, @Nullable ItemKey after, int limit) {
    return page(
        new ItemKey(table, partition, from),
        after,
        key ->
            key.table() == table
                && key.partition().equals(partition)
                && ItemKey.compare(key.sort(), to) <= 0,
        limit);
  }

  @Override
  public synchronized Page scan(
      Table table, String partitionPrefix, @Nullable ItemKey after, int limit) {
    return page(
        new ItemKey(table, partitionPrefix, ""),
        after,
        key -> key.table() == table && key.partition().startsWith(partitionPrefix),
        limit);
  }

  /** Every item, in the order of their keys. */
  public synchronized List<Item> items() {
    return order.stream().map(key -> requireNonNull(items.get(key))).toList();
  }

  private Page page(ItemKey first, @Nullable ItemKey after, Predicate<ItemKey> within, int limit) {
    List<Item> page = new ArrayList<>();
    for (ItemKey key : after == null ? order.tailSet(first, true) : order.tailSet(after, false)) {
      if (!within.test(key)) {
        break;
      }
      page.add(requireNonNull(items.get(key)));
      if (page.size() == limit) {
        return new Page(page, key);
      }
    }
    return new Page(page, null);
  }
}
