package dev.tine.internal.log;

import dev.tine.internal.Limits;
import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.runs.Change;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.MergedRows;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the cells of one space, after a head has been read, and adds the changes that they lack.
 */
record Cells(Log log, CellStore store, String space, Head head) {
  /** So many cells of the greatest size fit a small heap. */
  static final int SLICE = 200;

  private static final int FIRST_PAGE = 64;
  private static final int LARGEST_PAGE = 512;
  private static final String HIGHEST = new String(Character.toChars(Character.MAX_CODE_POINT));

  /** The cells of those of some keys that have one. */
  Map<String, Cell> read(List<String> keys) {
    List<ItemKey> wanted = new ArrayList<>(keys.stream().map(store::itemOf).toList());
    if (store.marked()) {
      wanted.add(store.mark());
    }
    Map<ItemKey, Item> items = store.store().get(wanted);
    if (store.marked()) {
      Mark.of(items.get(store.mark())).require(log, store, space, head.manifest());
    }
    Map<String, Cell> cells = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      Item item = items.get(wanted.get(i));
      if (item != null) {
        cells.put(keys.get(i), Cell.of(item, store.kind()));
      }
    }
    return cells;
  }

  /** Puts the whole row of each key, as of the head, in the place of its changes. */
  void complete(List<String> keys, Map<String, Row> rows) {
    long bytes = 0;
    for (int from = 0, slice = store.ranged() ? SLICE : 16 * SLICE; from < keys.size(); ) {
      List<String> some = keys.subList(from, Math.min(keys.size(), from + slice));
      Map<String, Cell> cells = read(some);
      for (String key : some) {
        Cell stored = cells.getOrDefault(key, Cell.ABSENT);
        Optional<Cell> then = stored.asOf(head.txid(), log.host);
        if (then.isEmpty() && log.host.keeps(Rule.OVERTAKEN_READ_STARTS_AGAIN)) {
          throw Stale.overtaken();
        }
        Cell cell = then.orElse(stored);
        Value value = cell.value();
        bytes = Limits.requireLoadable(bytes + (value == null ? 0 : value.bytes().size()));
        rows.put(
            key,
            cell.plus(drain().pending(rows.getOrDefault(key, new Row(key, List.of()))), log.host));
      }
      from += some.size();
      slice = bytes < 256L * from ? 16 * SLICE : SLICE;
    }
  }

  /** The whole rows of a span. A cell that has overtaken the head shows its own txid. */
  Rows complete(Span span, Rows changes) {
    if (!(store.store() instanceof OrderedStore ordered) || !store.ranged()) {
      throw new TineException(
          TineException.Kind.BAD_REQUEST,
          ("The store of %s cannot list keys, so it has no ranges, top-N or exports. Name the keys,"
                  + " or keep the state in another store.")
              .formatted(store.label()));
    }
    if (span.isEmpty()) {
      return Rows.NONE;
    }
    List<Listing> listings =
        partitionsOf(span).mapToObj(n -> new Listing(ordered, n, span)).toList();
    log.host.parallel(
        listings.size() + (store.marked() ? 1 : 0),
        i -> {
          if (i < listings.size()) {
            listings.get(i).fetch();
          } else {
            Mark.read(store).require(log, store, space, head.manifest());
          }
        });
    List<Rows> sources = new ArrayList<>(listings);
    sources.add(changes.map(drain()::pending));
    return new MergedRows(sources).map(this::withoutRepeats);
  }

  /**
   * Puts tombstones in the place of the whole rows of a space that is no longer written. With no
   * cell at all, a reader that began earlier would take the key for empty, and a checkpoint would
   * write it again.
   */
  void bury(List<Row> rows) {
    long expires = log.host.now() / 1000 + Cell.TOMBSTONE_SECONDS;
    for (List<Row> left = rows; !left.isEmpty(); ) {
      Map<String, Cell> found = read(left.stream().map(Row::key).toList());
      List<Store.Put> puts = new ArrayList<>();
      for (Row row : left) {
        Cell old = found.getOrDefault(row.key(), Cell.ABSENT);
        if (old.value() != null || old.txid() < row.last().txid()) {
          puts.add(
              new Store.Put(
                  old.after(head.txid(), null, log.host)
                      .item(store.itemOf(row.key()), store.kind(), expires),
                  old.txid()));
        }
      }
      left = puts.isEmpty() || store.store().put(puts).isEmpty() ? List.of() : left;
    }
  }

  /** A listed cell is a change that is marked by its expiry, and comes first in its row. */
  private Row withoutRepeats(Row row) {
    Change first = row.changes().get(0);
    return first.expires() == Listing.CELL
        ? new Cell(first.txid(), first.value(), 0, null).plus(row, log.host)
        : row;
  }

  private Tree.Drain drain() {
    return head.manifest().tree(space).drain();
  }

  private IntStream partitionsOf(Span span) {
    String first = Keys.part(span.from(), 0);
    return !first.isEmpty() && span.to().compareTo(KeyText.past(Keys.of(space, "") + first)) <= 0
        ? IntStream.of(CellStore.partitionOf(span.from()))
        : IntStream.range(0, CellStore.PARTITIONS);
  }

  /** The cells of one partition, a page at a time. */
  private final class Listing implements Rows {
    static final long CELL = -1;
    private static final Pattern PADDING = Pattern.compile("[\\x00\\xff]+$");

    private final OrderedStore ordered;
    private final String partition;
    private final Span span;
    private Iterator<Item> page = Collections.emptyIterator();
    private @Nullable ItemKey after;
    private int limit = FIRST_PAGE;

    Listing(OrderedStore ordered, int partition, Span span) {
      this.ordered = ordered;
      this.partition = store.partition(partition);
      this.span = span;
    }

    void fetch() {
      OrderedStore.Page next =
          ordered.query(
              store.table(), partition, bound(span.from()), bound(span.to()), after, limit);
      page = next.items().iterator();
      after = next.next();
      limit = Math.min(LARGEST_PAGE, 4 * limit);
    }

    @Override
    public @Nullable Row next() {
      while (page.hasNext() || after != null) {
        if (!page.hasNext()) {
          fetch();
          continue;
        }
        Item item = page.next();
        String key = Keys.of(space, item.key().sort().substring(1));
        if (span.overlaps(key, key)) {
          Cell stored = Cell.of(item, store.kind());
          Cell cell = stored.asOf(head.txid(), log.host).orElse(stored);
          if (cell.value() == null
              && cell.txid() > head.txid()
              && log.host.keeps(Rule.LATER_TOMBSTONE_STARTS_AGAIN)) {
            // A rebuild may have cleared the key, which still has a
            // value.
            throw Stale.overtaken();
          }
          Change.Kind kind = cell.value() == null ? Change.Kind.DELETE : Change.Kind.PUT;
          return new Row(key, List.of(new Change(cell.txid(), kind, cell.value(), CELL)));
        }
      }
      return null;
    }

    /** A sort key for the bound of a span. The rows between the two are tested against the span. */
    private static String bound(String key) {
      String plain = PADDING.matcher(key).replaceFirst("");
      return "k" + Keys.text(plain) + (key.startsWith(Keys.past(plain)) ? HIGHEST : "");
    }
  }
}
