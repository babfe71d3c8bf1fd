package dev.tine.internal.log;

import dev.tine.internal.TineException;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Table;
import java.util.List;
import java.util.OptionalLong;

/**
 * The item that names a topology's stored format. Every release looks there first, and refuses a
 * format that is later than its own.
 */
public final class Format {
  /** The format of the log. */
  public static final int CURRENT = 3;

  private Format() {}

  public static ItemKey key(String topology) {
    return new ItemKey(Table.STATE, topology + "#manifest", "-");
  }

  /** The format that is stored, or nothing if the topology has stored nothing. */
  static OptionalLong read(Store table, String topology) {
    Item item = table.get(List.of(key(topology))).get(key(topology));
    if (item == null) {
      return OptionalLong.empty();
    }
    long format = ItemFormat.parse(item, in -> in.number("format"));
    if (format < 1 || format > CURRENT) {
      throw unknown(format);
    }
    return OptionalLong.of(format);
  }

  /** Says that a topology is in the current format, unless it is in another. */
  static boolean claim(Store table, String topology) {
    Attributes marker = new Attributes().with("t", "manifest").with("format", CURRENT);
    Store.Put put = new Store.Put(new Item(key(topology), 1, marker), Store.Put.ABSENT);
    return table.put(List.of(put)).isEmpty() || read(table, topology).orElse(0) == CURRENT;
  }

  static TineException unknown(long format) {
    return new TineException(
        TineException.Kind.CONFLICT,
        "The topology is stored in format %s, and this release of Tine knows formats up to %s. Upgrade Tine."
            .formatted(format, CURRENT));
  }
}
