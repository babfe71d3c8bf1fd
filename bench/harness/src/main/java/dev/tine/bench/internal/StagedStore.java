package dev.tine.bench.internal;

import dev.tine.internal.store.ForwardingStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Keeps what a set-up writes in memory, so that it can be loaded into an empty store in bulk. */
final class StagedStore extends ForwardingStore {
  private final MemoryStore stage = new MemoryStore();
  private volatile boolean released;

  StagedStore(OrderedStore target) {
    super(target);
  }

  /** Returns the items for the caller to load. From now on, every request goes to the target. */
  List<Item> release() {
    released = true;
    return stage.items();
  }

  @Override
  public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
    return released ? super.get(keys) : stage.get(keys);
  }

  @Override
  public List<Put> put(List<Put> puts) {
    return released ? super.put(puts) : stage.put(puts);
  }

  @Override
  public void delete(Collection<ItemKey> keys) {
    if (released) {
      super.delete(keys);
    } else {
      stage.delete(keys);
    }
  }
}
