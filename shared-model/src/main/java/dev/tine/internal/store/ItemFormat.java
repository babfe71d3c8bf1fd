package dev.tine.internal.store;

import dev.tine.internal.TineException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** An item as attributes, among which are its keys and its version. */
public final class ItemFormat {
  private ItemFormat() {}

  /** Each value is a String, a BigDecimal or {@link Bytes}, for DynamoDB's S, N and B. */
  public static Map<String, Object> encode(Item item) {
    Map<String, Object> all =
        new Attributes()
            .with(Table.PARTITION_KEY, item.key().partition())
            .with(Table.SORT_KEY, item.key().sort())
            .with(Table.VERSION, item.version())
            .map();
    all.putAll(item.attributes().map());
    return all;
  }

  /** The item that has these attributes. One with no version is not Tine's, and is a conflict. */
  public static Item decode(Table table, Map<String, Object> attributes) {
    Attributes in = new Attributes(new LinkedHashMap<>(attributes));
    ItemKey key = new ItemKey(table, in.text(Table.PARTITION_KEY), in.text(Table.SORT_KEY));
    if (!(in.map().get(Table.VERSION) instanceof BigDecimal version) || version.signum() <= 0) {
      throw unreadable(key, new IllegalArgumentException("it has no version"));
    }
    in.map().keySet().removeAll(Set.of(Table.PARTITION_KEY, Table.SORT_KEY, Table.VERSION));
    return new Item(key, version.longValue(), in);
  }

  /** Reads an item with a parser, whose failure means that Tine did not write the item. */
  public static <T> T parse(Item item, Function<Attributes, T> parser) {
    try {
      return parser.apply(item.attributes());
    } catch (IllegalArgumentException | ClassCastException | ArithmeticException e) {
      throw unreadable(item.key(), e);
    }
  }

  private static TineException unreadable(ItemKey key, RuntimeException cause) {
    return new TineException(
        TineException.Kind.CONFLICT,
        "The item at '%s' / '%s' cannot be read: %s. Only Tine may write to its tables."
            .formatted(key.partition(), key.sort(), cause.getMessage()),
        cause);
  }
}
