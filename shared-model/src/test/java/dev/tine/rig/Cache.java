package dev.tine.rig;

import dev.tine.internal.TineException;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.MarkableStore;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Store.Put;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A store like Memcached: it keeps items by mark, has no order, and can lose them all. */
public final class Cache implements MarkableStore {
  private final Map<String, MemoryStore> byToken = new HashMap<>();

  public void flush() {
    byToken.clear();
  }

  @Override
  public void mark(String state, String token) {
    byToken.put(token, new MemoryStore());
  }

  @Override
  public Store guarded(String state, String token) {
    return new Unordered(
        () ->
            Optional.ofNullable(byToken.get(token))
                .orElseThrow(
                    () -> new TineException(TineException.Kind.CONFLICT, state + " is lost.")));
  }

  @Override
  public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
    throw unmarked();
  }

  @Override
  public List<Put> put(List<Put> puts) {
    throw unmarked();
  }

  @Override
  public void delete(Collection<ItemKey> keys) {
    throw unmarked();
  }

  @Override
  public Sizes sizes() {
    throw unmarked();
  }

  private static AssertionError unmarked() {
    return new AssertionError("The store was used without its mark.");
  }

  private record Unordered(Supplier<Store> items) implements Store {
    @Override
    public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
      return items.get().get(keys);
    }

    @Override
    public List<Put> put(List<Put> puts) {
      return items.get().put(puts);
    }

    @Override
    public void delete(Collection<ItemKey> keys) {
      items.get().delete(keys);
    }

    @Override
    public Sizes sizes() {
      return items.get().sizes();
    }
  }
}
