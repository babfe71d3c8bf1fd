package dev.tine.internal.layout;

import dev.tine.internal.Limits;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gathers shares by key and lane, and passes each key on once no more can come for it. */
final class Merge {

  private final NavigableMap<String, SortedMap<Integer, Value>> waiting =
      new TreeMap<>(ItemKey::compare);
  private final long[] committed = new long[Limits.LANES];
  private final Listing listing;
  private final StateSpec<?, ?, ?> state;
  private final CellKind kind;
  private final StateLayout.KeyVisitor visitor;
  private String lastKey = "";

  Merge(Listing listing, StateSpec<?, ?, ?> state, StateLayout.KeyVisitor visitor) {
    this.listing = listing;
    this.state = state;
    this.kind = CellKind.ofValues(state);
    this.visitor = visitor;
    Arrays.setAll(committed, listing.heads()::committed);
  }

  /** The last key that the visitor was given. */
  String lastKey() {
    return lastKey;
  }

  /**
   * Returns the committed value of a cell, and judges the lane's later cells by a txid that is no
   * older. A cell is proof that the txid before its own has committed.
   */
  @Nullable Value catchUpWith(Cell cell) {
    int lane = CellAddress.laneOf(cell.key());
    committed[lane] = Math.max(committed[lane], cell.txid() - 1);
    return kind.committedValue(cell, committed[lane]);
  }

  /**
   * The first share of a lane wins, since a key may spill between the reads of its bucket and its
   * cell.
   */
  void add(String key, int lane, @Nullable Value share) {
    if (share != null) {
      waiting.computeIfAbsent(key, k -> new TreeMap<>()).putIfAbsent(lane, share);
    }
  }

  void add(String key, Cell cell) {
    int lane = CellAddress.laneOf(cell.key());
    add(key, lane, kind.committedValue(cell, committed[lane]));
  }

  /** Adds a partition's cells between two sort keys, and returns whether the visitor wants more. */
  boolean query(String partition, String from, String to, Function<CellAddress, String> keyAt) {
    ItemKey after = null;
    do {
      OrderedStore.Page page =
          listing.store().query(Table.STATE, partition, from, to, after, listing.pageItems());
      for (Item item : page.items()) {
        String key = keyAt.apply(CellAddress.of(item.key()));
        if (!passOn(waiting.headMap(key, false))) {
          return false;
        }
        add(key, (Cell) item);
      }
      after = page.next();
    } while (after != null);
    return true;
  }

  /** Passes on every key so far, and returns whether the visitor wants more. */
  boolean flush() {
    return passOn(waiting);
  }

  private boolean passOn(NavigableMap<String, SortedMap<Integer, Value>> ready) {
    while (!ready.isEmpty()) {
      Map.Entry<String, SortedMap<Integer, Value>> next = ready.pollFirstEntry();
      if (listing.now() < state.keys().expires(next.getKey())) {
        lastKey = next.getKey();
        if (!visitor.visit(lastKey, List.copyOf(next.getValue().values()))) {
          return false;
        }
      }
    }
    return true;
  }
}
