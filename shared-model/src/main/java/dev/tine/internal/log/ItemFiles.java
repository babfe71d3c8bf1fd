package dev.tine.internal.log;

import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Table;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Small files as items of the state table. A folder is a partition. */
record ItemFiles(OrderedStore table) implements FileStore {
  private static final String BYTES = "bytes";

  @Override
  public void put(String name, Bytes content) {
    Item item = new Item(key(name), 1, new Attributes().with(BYTES, content));
    // A name has one content, so a refusal means that an earlier try has landed.
    table.put(List.of(new Store.Put(item, Store.Put.ABSENT)));
  }

  @Override
  public @Nullable Bytes get(String name) {
    return getAll(List.of(name)).get(name);
  }

  /** Those of some files that are there, in one request. */
  Map<String, Bytes> getAll(Collection<String> names) {
    Map<ItemKey, Item> items = table.get(names.stream().map(ItemFiles::key).toList());
    Map<String, Bytes> found = new HashMap<>();
    for (String name : names) {
      Item item = items.get(key(name));
      if (item != null) {
        found.put(name, ItemFormat.parse(item, in -> in.bytes(BYTES)));
      }
    }
    return found;
  }

  @Override
  public @Nullable Bytes get(String name, int from, int length) {
    Bytes whole = get(name);
    return whole == null ? null : whole.slice(from, length);
  }

  @Override
  public List<String> list(String folder) {
    return table.all(Table.STATE, partition(folder)).stream()
        .map(item -> folder + item.key().sort())
        .toList();
  }

  @Override
  public void delete(Collection<String> names) {
    table.delete(names.stream().map(ItemFiles::key).toList());
  }

  private static ItemKey key(String name) {
    int end = name.lastIndexOf('/') + 1;
    return new ItemKey(Table.STATE, partition(name.substring(0, end)), name.substring(end));
  }

  /** Every partition key starts with the topology's name and a {@code #}. */
  private static String partition(String folder) {
    return folder.replaceFirst("/", "#files#");
  }
}
