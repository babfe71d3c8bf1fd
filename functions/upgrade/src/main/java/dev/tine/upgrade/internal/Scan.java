package dev.tine.upgrade.internal;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.ScannableStore;
import dev.tine.internal.store.Table;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;

/** The items of a table whose partition keys start with a prefix, as a source. */
record Scan(ScannableStore store, Table table, String prefix, Reader reader) implements Source {
  /** A store also ends its reply at about a megabyte. */
  private static final int PAGE_ITEMS = 1_000;

  /** Turns items into facts. */
  interface Reader {
    /** Returns what takes the index of each of some items that a scan has found, in their order. */
    IntConsumer over(List<Item> items, Page page);
  }

  @Override
  public Optional<Bytes> read(Bytes cursor, Page page) {
    OrderedStore.Page found = after(store, table, prefix, cursor);
    List<Item> items = found.items();
    IntConsumer each = reader.over(items, page);
    for (int i = 0; i < items.size(); i++) {
      each.accept(i);
      if (page.isFull()) {
        return Optional.of(cursor(items.get(i).key()));
      }
    }
    return next(found);
  }

  static OrderedStore.Page after(ScannableStore store, Table table, String prefix, Bytes cursor) {
    ByteReader in = new ByteReader(cursor.array());
    return store.scan(
        table, prefix, in.hasMore() ? new ItemKey(table, in.text(), in.text()) : null, PAGE_ITEMS);
  }

  static Optional<Bytes> next(OrderedStore.Page page) {
    return Optional.ofNullable(page.next()).map(Scan::cursor);
  }

  private static Bytes cursor(ItemKey key) {
    return new Bytes(new ByteWriter().text(key.partition()).text(key.sort()).toByteArray());
  }
}
