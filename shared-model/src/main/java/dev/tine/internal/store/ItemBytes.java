package dev.tine.internal.store;

import dev.tine.internal.TineException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * An item as one run of bytes, for a store that has no attributes. The bytes are the number 1, for
 * this form, and then each attribute of {@link ItemFormat} as its name, its type and its value.
 */
public final class ItemBytes {
  private static final int FORM = 1;
  private static final int TEXT = 0;
  private static final int NUMBER = 1;
  private static final int BYTES = 2;

  private ItemBytes() {}

  public static byte[] encode(Item item) {
    ByteWriter out = new ByteWriter().number(FORM);
    ItemFormat.encode(item)
        .forEach(
            (name, value) -> {
              out.text(name);
              if (value instanceof Bytes bytes) {
                out.number(BYTES).bytes(bytes.array());
              } else if (value instanceof BigDecimal number) {
                out.number(NUMBER).text(number.toPlainString());
              } else {
                out.number(TEXT).text((String) value);
              }
            });
    return out.toByteArray();
  }

  /** Reads what was found under a key. Anything but an item with that key is a conflict. */
  public static Item decode(ItemKey key, byte[] bytes) {
    try {
      Item item = ItemFormat.decode(key.table(), attributes(new ByteReader(bytes)));
      if (!item.key().equals(key)) {
        throw new IllegalArgumentException("It has another item's key.");
      }
      return item;
    } catch (IllegalArgumentException | ClassCastException e) {
      throw new TineException(
          TineException.Kind.CONFLICT,
          "The item at '%s' / '%s' cannot be read. %s Only Tine may write to its stores."
              .formatted(key.partition(), key.sort(), e.getMessage()),
          e);
    }
  }

  /** Reads an item whose key is not known, or nothing if the bytes are not those of an item. */
  public static Optional<Item> find(Table table, byte[] bytes) {
    try {
      return Optional.of(ItemFormat.decode(table, attributes(new ByteReader(bytes))));
    } catch (IllegalArgumentException | ClassCastException | TineException e) {
      return Optional.empty();
    }
  }

  private static Map<String, Object> attributes(ByteReader in) {
    if (in.number() != FORM) {
      throw new IllegalArgumentException("Its form is unknown to this release.");
    }
    Map<String, Object> attributes = new LinkedHashMap<>();
    while (in.hasMore()) {
      attributes.put(
          in.text(),
          switch (in.count()) {
            case TEXT -> in.text();
            case NUMBER -> new BigDecimal(in.text());
            case BYTES -> new Bytes(in.bytes());
            default -> throw new IllegalArgumentException("An attribute's type is unknown.");
          });
    }
    return attributes;
  }
}
