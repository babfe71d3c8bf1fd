package dev.tine.internal.layout;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.Limits;
import dev.tine.internal.commit.Change;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.keys.KeySpan;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Each key has a cell in each lane. Keys with the same first part share a partition. */
final class CellPerKey implements StateLayout {
  private final StateSpec<?, ?, ?> state;
  private final CellKind kind;
  private final String partitions;

  private final Function<String, CellAddress> places;

  CellPerKey(Addresses addresses, StateSpec<?, ?, ?> state) {
    this(addresses, state, underFirstPart(addresses.cellsOf(state.name())));
  }

  /** For a layout that puts the cells elsewhere, and lists them itself. */
  CellPerKey(Addresses addresses, StateSpec<?, ?, ?> state, Function<String, CellAddress> places) {
    this.places = places;
    this.state = state;
    this.kind = CellKind.ofValues(state);
    this.partitions = addresses.cellsOf(state.name());
  }

  @Override
  public Slots open(OwnCells cells) {
    return keys ->
        cells.slots(
            kind, keys.stream().map(this::address).toList(), i -> state.deletableAt(keys.get(i)));
  }

  @Override
  public void lookUp(
      CommittedCells cells, Collection<String> keys, BiConsumer<String, Value> shares) {
    Map<String, CellAddress> homes = new LinkedHashMap<>();
    keys.forEach(key -> homes.put(key, address(key)));
    cells.load(kind, lane -> homes.values());
    for (int lane = 0; lane < cells.lanes(); lane++) {
      for (Map.Entry<String, CellAddress> home : homes.entrySet()) {
        Value share = cells.value(lane, home.getValue());
        if (share != null) {
          shares.accept(home.getKey(), share);
        }
      }
    }
  }

  @Override
  public boolean range(Listing listing, KeySpan span, KeyVisitor visitor) {
    if (span.isEmpty()) {
      return true;
    }
    int skip = span.first().length();
    String end = requireNonNull(span.to());
    String to =
        end.startsWith(span.first())
            ? Addresses.FIRST_KEY + end.substring(skip)
            : Addresses.PAST_KEYS;
    Merge merge = new Merge(listing, state, visitor);
    return merge.query(
            partitions + span.first(),
            Addresses.FIRST_KEY + span.from().substring(skip),
            to,
            this::keyAt)
        && merge.flush();
  }

  @Override
  public @Nullable Cursor export(Listing listing, @Nullable Cursor cursor, KeyVisitor visitor) {
    ItemKey after =
        cursor == null ? null : new ItemKey(Table.STATE, cursor.first(), cursor.second());
    OrderedStore.Page page = listing.store().scan(Table.STATE, partitions, after, Limits.PAGE_KEYS);
    List<Item> cells = new ArrayList<>(page.items());
    ItemKey next = page.next();
    if (next != null && !cells.isEmpty() && next.equals(cells.get(cells.size() - 1).key())) {
      // The page may have ended between two lanes of its last key.
      CellAddress last = CellAddress.of(next);
      cells.removeIf(cell -> CellAddress.of(cell.key()).equals(last));
      cells.addAll(listing.inEveryLane(last));
      next = last.end();
    }
    Merge merge = new Merge(listing, state, visitor);
    if (!visitInTheirOrder(cells, merge)) {
      next = address(merge.lastKey()).end();
    }
    return next == null ? null : new Cursor(next.partition(), next.sort());
  }

  @Override
  public List<StoredShare> inspect(Listing listing, String key) {
    return listing.inEveryLane(address(key)).stream().map(StoredShare::whole).toList();
  }

  @Override
  public OrderedStore.Page traces(OrderedStore store, Doomed doomed, @Nullable ItemKey after) {
    return doomed.list(
        store,
        partitions,
        first -> partitions + first,
        after,
        cell -> doomed.test(keyAt(CellAddress.of(cell.key()))));
  }

  @Override
  public void erase(OwnCells own, List<Cell> cells, Doomed doomed) {
    cells.forEach(cell -> own.erase(Change.tombstone(cell, own.now())));
  }

  private boolean visitInTheirOrder(List<Item> cells, Merge merge) {
    CellAddress current = null;
    for (Item item : cells) {
      CellAddress address = CellAddress.of(item.key());
      if (!address.equals(current) && !merge.flush()) {
        return false;
      }
      current = address;
      merge.add(keyAt(address), (Cell) item);
    }
    return merge.flush();
  }

  private CellAddress address(String key) {
    return places.apply(key);
  }

  private static Function<String, CellAddress> underFirstPart(String partitions) {
    return key -> {
      int first = KeyText.firstLength(key);
      return new CellAddress(
          partitions + key.substring(0, first),
          first == key.length() ? Addresses.FIRST_KEY : Addresses.FIRST_KEY + key.substring(first));
    };
  }

  private String keyAt(CellAddress address) {
    return address.partition().substring(partitions.length())
        + address.stem().substring(Addresses.FIRST_KEY.length());
  }
}
