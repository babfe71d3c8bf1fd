package dev.tine.internal.store;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the commit protocol needs of a database: consistent reads, and writes that are
 * conditional on one item. A store that can also list its items is an {@link OrderedStore}.
 *
 * <p>The items of one call are independent. They are handled in any order or at once, and never
 * atomically. A call that cannot finish throws {@link StoreException}.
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

  /** How large this store's items may be. */
  Sizes sizes();

  /**
   * Returns a view of this store whose calls consult {@code patience} when they are throttled. A
   * store that never waits for capacity returns itself.
   */
  default Store with(Patience patience) {
    return this;
  }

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

  /**
   * The sizes that matter in a store, in bytes.
   *
   * @param largestItem the most that one item may take, with its key
   * @param cheapestItem the size up to which a write costs as little as any
   */
  record Sizes(int largestItem, int cheapestItem) {}
}
