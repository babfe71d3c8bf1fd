package dev.tine.rig;

import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A memory store that takes puts one at a time, in order, and lets a test step in between them. */
public final class ScriptedStore implements OrderedStore {
  /** The end of a process. Being an Error, it gives the engine no chance to tidy up. */
  public static final class Death extends Error {
    private static final long serialVersionUID = 1L;
  }

  public final MemoryStore memory = new MemoryStore();

  /** Every item that has been put, in order, whether or not the put was refused. */
  public final List<Item> written = new ArrayList<>();

  /** The keys of each call that read by key. */
  public final List<List<ItemKey>> reads = new ArrayList<>();

  public Consumer<Put> beforePut = put -> {};
  public Consumer<Put> afterPut = put -> {};
  public Consumer<List<ItemKey>> beforeGet = keys -> {};

  /** May change what a read has found, as if some of its keys had been read later. */
  public BiConsumer<List<ItemKey>, Map<ItemKey, Item>> afterGet = (keys, found) -> {};

  public Runnable beforeQuery = () -> {};

  /** How many items the queries of partitions have returned. */
  public long itemsListed;

  /** The most items in a page, as if each were large. */
  public int pageSize = Integer.MAX_VALUE;

  /** Runs an action once, before the first put that matches. */
  public void before(Predicate<Item> matches, Consumer<Put> action) {
    beforePut =
        put -> {
          if (matches.test(put.item())) {
            beforePut = any -> {};
            action.accept(put);
          }
        };
  }

  /** Runs an action once, after the first put that matches. */
  public void after(Predicate<Item> matches, Consumer<Put> action) {
    afterPut =
        put -> {
          if (matches.test(put.item())) {
            afterPut = any -> {};
            action.accept(put);
          }
        };
  }

  @Override
  public Sizes sizes() {
    return memory.sizes();
  }

  @Override
  public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
    if (!keys.isEmpty()) {
      beforeGet.accept(List.copyOf(keys));
      reads.add(List.copyOf(keys));
    }
    Map<ItemKey, Item> found = new HashMap<>(memory.get(keys));
    afterGet.accept(List.copyOf(keys), found);
    return found;
  }

  @Override
  public List<Put> put(List<Put> puts) {
    List<Put> refused = new ArrayList<>();
    for (Put put : puts) {
      beforePut.accept(put);
      written.add(put.item());
      Item stored = ItemFormat.decode(put.item().key().table(), ItemFormat.encode(put.item()));
      if (!memory.put(List.of(new Put(stored, put.expected()))).isEmpty()) {
        refused.add(put);
      }
      afterPut.accept(put);
    }
    return refused;
  }

  @Override
  public void delete(Collection<ItemKey> keys) {
    memory.delete(keys);
  }

  @Override
  public Page query(
      Table table, String partition, String from, String to, ItemKey after, int limit) {
    beforeQuery.run();
    Page page = memory.query(table, partition, from, to, after, Math.min(limit, pageSize));
    itemsListed += page.items().size();
    return page;
  }

  @Override
  public Page scan(Table table, String partitionPrefix, ItemKey after, int limit) {
    throw new AssertionError("Only the upgrade may scan a table.");
  }

  /** Makes one table what it was when {@link MemoryStore#items} gave a backup. */
  public void restore(Table table, List<Item> backup) {
    memory.delete(
        memory.items().stream().map(Item::key).filter(key -> key.table() == table).toList());
    backup.stream().filter(item -> item.key().table() == table).forEach(this::force);
  }

  /** Puts an item in whatever is there, as a restore would. */
  public void force(Item item) {
    memory.delete(List.of(item.key()));
    memory.put(List.of(new Put(item, Put.ABSENT)));
  }
}
