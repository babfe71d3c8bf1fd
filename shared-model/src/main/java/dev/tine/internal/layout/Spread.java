package dev.tine.internal.layout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import dev.tine.internal.keys.Cursor;
import dev.tine.internal.keys.KeySpan;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.keys.Selection;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Each key has a cell in each lane, in one of a fixed number of partitions, which a hash of the
 * whole key picks. A range merges all the partitions. Within one, a key's window comes before its
 * first part, so that all keys of a window lie together.
 */
final class Spread implements StateLayout {
  private static final int LEAST_PAGE_ITEMS = 8;

  private final StateSpec<?, ?, ?> state;
  private final String partitions;
  private final int count;
  private final CellPerKey cells;

  Spread(Addresses addresses, StateSpec<?, ?, ?> state, int count) {
    this.state = state;
    this.partitions = addresses.cellsOf(state.name());
    this.count = count;
    this.cells = new CellPerKey(addresses, state, this::address);
  }

  @Override
  public Slots open(OwnCells own) {
    return cells.open(own);
  }

  @Override
  public void lookUp(
      CommittedCells committed, Collection<String> keys, BiConsumer<String, Value> shares) {
    cells.lookUp(committed, keys, shares);
  }

  @Override
  public List<StoredShare> inspect(Listing listing, String key) {
    return cells.inspect(listing, key);
  }

  @Override
  public OrderedStore.Page traces(OrderedStore store, Doomed doomed, @Nullable ItemKey after) {
    String partition = after == null ? partitions + 0 : after.partition();
    OrderedStore.Page page =
        store.query(
            Table.STATE, partition, Addresses.FIRST, Addresses.LAST, after, Doomed.PAGE_CELLS);
    int following = Integer.parseInt(partition.substring(partitions.length())) + 1;
    ItemKey next =
        page.next() == null && following < count
            ? new ItemKey(Table.STATE, partitions + following, Addresses.FIRST)
            : page.next();
    return new OrderedStore.Page(
        page.items().stream().filter(item -> doomed.test(keyOf(item))).toList(), next);
  }

  @Override
  public void erase(OwnCells own, List<Cell> traces, Doomed doomed) {
    cells.erase(own, traces, doomed);
  }

  @Override
  public boolean range(Listing listing, KeySpan span, KeyVisitor visitor) {
    if (span.isEmpty()) {
      return true;
    }
    PriorityQueue<Partition> open =
        new PriorityQueue<>(comparing(one -> one.next().key().sort(), ItemKey::compare));
    for (int number = 0; number < count; number++) {
      Partition partition = new Partition(listing, span, partitions + number);
      if (partition.hasNext()) {
        open.add(partition);
      }
    }
    Merge merge = new Merge(listing, state, visitor);
    while (!open.isEmpty()) {
      Partition least = open.remove();
      String key = keyOf(least.next());
      while (least.hasNext() && keyOf(least.next()).equals(key)) {
        merge.add(key, least.take());
      }
      if (!merge.flush()) {
        return false;
      }
      if (least.hasNext()) {
        open.add(least);
      }
    }
    return true;
  }

  @Override
  public @Nullable Cursor export(Listing listing, @Nullable Cursor cursor, KeyVisitor visitor) {
    Selection rest = Selection.of(state.keys(), List.of());
    String[] last = {""};
    boolean ended =
        range(
            listing,
            (cursor == null ? rest : rest.after(cursor, state.name())).span(),
            (key, shares) -> {
              last[0] = key;
              return visitor.visit(key, shares);
            });
    return ended ? null : new Cursor(state.name(), last[0]);
  }

  private CellAddress address(String key) {
    CRC32 hash = new CRC32();
    hash.update(key.getBytes(UTF_8));
    return new CellAddress(
        partitions + hash.getValue() % count, Addresses.FIRST_KEY + swapped(key));
  }

  private String keyOf(Item cell) {
    return swapped(CellAddress.of(cell.key()).stem().substring(Addresses.FIRST_KEY.length()));
  }

  /** A key that has a window, with its first two parts in each other's places. */
  private String swapped(String key) {
    if (!state.keys().hasWindowSecond()) {
      return key;
    }
    int first = KeyText.firstLength(key);
    int second = first + KeyText.firstLength(key.substring(first));
    return key.substring(first, second) + key.substring(0, first) + key.substring(second);
  }

  /** The cells of a span in one partition, in order. Positions are sort keys without their "k". */
  private final class Partition {
    private final Listing listing;
    private final KeySpan span;
    private final String name;
    private final String end;
    private final Deque<Cell> ready = new ArrayDeque<>();
    private String start;
    private @Nullable ItemKey after;
    private boolean ended;

    Partition(Listing listing, KeySpan span, String name) {
      this.listing = listing;
      this.span = span;
      this.name = name;
      String upper = span.to();
      if (!state.keys().hasWindowSecond()) {
        start = span.from();
      } else if (span.first().isEmpty()) {
        start = span.window().isEmpty() ? "" : span.window() + span.from();
        upper = span.window().isEmpty() ? null : KeyText.past(span.window());
      } else {
        start = position(span.from());
        upper = upper != null && upper.startsWith(span.first()) ? position(upper) : null;
      }
      if (!span.after().isEmpty()) {
        start = later(start, swapped(span.after()) + KeySpan.AFTER);
      }
      end = upper == null ? Addresses.PAST_KEYS : Addresses.FIRST_KEY + upper;
    }

    boolean hasNext() {
      while (ready.isEmpty() && !ended) {
        read();
      }
      return !ready.isEmpty();
    }

    Cell next() {
      return ready.getFirst();
    }

    Cell take() {
      return ready.removeFirst();
    }

    private void read() {
      String from = Addresses.FIRST_KEY + start;
      if (ItemKey.compare(from, end) > 0) {
        ended = true;
        return;
      }
      int limit = Math.max(LEAST_PAGE_ITEMS, 2 * listing.pageItems() / count);
      OrderedStore.Page page = listing.store().query(Table.STATE, name, from, end, after, limit);
      String last = "";
      for (Item item : page.items()) {
        last = keyOf(item);
        if (span.contains(last)) {
          ready.add((Cell) item);
        }
      }
      after = page.next();
      ended = after == null;
      if (!last.isEmpty() && !span.contains(last) && state.keys().hasWindowSecond()) {
        skipFrom(last);
      }
    }

    /** Goes on from an unwanted key to the wanted ones in its window, or to the next window. */
    private void skipFrom(String key) {
      String stored = swapped(key);
      String window = stored.substring(0, KeyText.firstLength(stored));
      String lowest = span.from().substring(0, KeyText.firstLength(span.from()));
      start = ItemKey.compare(key, lowest) < 0 ? window + lowest : KeyText.past(window);
      after = null;
    }

    /** The position of a bound that starts with the span's first part. */
    private String position(String bound) {
      String rest = bound.substring(span.first().length());
      return KeyText.firstLength(rest) == 0 ? rest : swapped(bound);
    }
  }

  private static String later(String left, String right) {
    return ItemKey.compare(left, right) < 0 ? right : left;
  }
}
