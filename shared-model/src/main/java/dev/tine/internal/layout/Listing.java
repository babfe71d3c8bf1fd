package dev.tine.internal.layout;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.ledger.Heads;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What ranges and exports read from. Each value that they give is committed, and holds all that was
 * committed when the heads were read. Two keys may show different txids.
 *
 * @param now epoch milliseconds, by which windows have expired or not
 * @param pageItems how many cells a range asks the store for at a time
 */
public record Listing(OrderedStore store, Heads heads, long now, int pageItems) {
  private static final int PAGE_ITEMS = 1_000;

  public Listing(OrderedStore store, Heads heads, long now) {
    this(store, heads, now, PAGE_ITEMS);
  }

  /** This, for a range that will probably stop after so many keys. */
  public Listing expecting(int keys) {
    // One key before them may be on a bound, and one after them shows that the last is complete.
    long cells = (keys + 2L) * Math.max(1, heads.count());
    return new Listing(store, heads, now, (int) Math.min(PAGE_ITEMS, cells));
  }

  /** The cells that are stored at an address, in the order of their lanes. */
  List<Cell> inEveryLane(CellAddress address) {
    List<ItemKey> keys = IntStream.range(0, heads.count()).mapToObj(address::in).toList();
    Map<ItemKey, Item> found = store.get(keys);
    return keys.stream()
        .filter(found::containsKey)
        .map(key -> (Cell) requireNonNull(found.get(key)))
        .toList();
  }
}
