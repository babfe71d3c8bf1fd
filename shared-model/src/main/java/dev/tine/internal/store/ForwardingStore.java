package dev.tine.internal.store;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Passes every call on to another store. A subclass overrides the calls that it wants to see. */
public abstract class ForwardingStore implements OrderedStore {
  private final OrderedStore target;

  protected ForwardingStore(OrderedStore target) {
    this.target = target;
  }

  /** Runs before each call that would be a request to a database. */
  protected void beforeRequest() {}

  @Override
  public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
    beforeRequest();
    return target.get(keys);
  }

  @Override
  public List<Put> put(List<Put> puts) {
    beforeRequest();
    return target.put(puts);
  }

  @Override
  public void delete(Collection<ItemKey> keys) {
    beforeRequest();
    target.delete(keys);
  }

  @Override
  public Page query(
      Table table, String partition, String from, String to, @Nullable ItemKey after, int limit) {
    beforeRequest();
    return target.query(table, partition, from, to, after, limit);
  }

  @Override
  public Page scan(Table table, String partitionPrefix, @Nullable ItemKey after, int limit) {
    beforeRequest();
    return target.scan(table, partitionPrefix, after, limit);
  }

  @Override
  public Sizes sizes() {
    return target.sizes();
  }
}
