package dev.tine.dynamodb.internal;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Table;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** Carries {@link ItemFormat}'s attributes to and from the SDK's types. */
public final class AttributeValues {
  private AttributeValues() {}

  public static Map<String, AttributeValue> of(Item item) {
    Map<String, AttributeValue> values = new HashMap<>();
    ItemFormat.encode(item).forEach((name, value) -> values.put(name, value(value)));
    return values;
  }

  static Map<String, AttributeValue> of(ItemKey key) {
    return Map.of(
        Table.PARTITION_KEY,
        AttributeValue.fromS(key.partition()),
        Table.SORT_KEY,
        AttributeValue.fromS(key.sort()));
  }

  static Item item(Table table, Map<String, AttributeValue> values) {
    Map<String, Object> attributes = new HashMap<>();
    values.forEach((name, value) -> attributes.put(name, plain(value)));
    return ItemFormat.decode(table, attributes);
  }

  static ItemKey key(Table table, Map<String, AttributeValue> values) {
    return new ItemKey(
        table,
        requireNonNull(values.get(Table.PARTITION_KEY)).s(),
        requireNonNull(values.get(Table.SORT_KEY)).s());
  }

  private static AttributeValue value(Object plain) {
    if (plain instanceof Bytes bytes) {
      return AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(bytes.array()));
    }
    return plain instanceof BigDecimal number
        ? AttributeValue.fromN(number.toString())
        : AttributeValue.fromS((String) plain);
  }

  /** A type that Tine never writes is passed on, so that ItemFormat can name it in an error. */
  private static Object plain(AttributeValue value) {
    return switch (value.type()) {
      case S -> value.s();
      case N -> new BigDecimal(value.n());
      case B -> new Bytes(value.b().asByteArrayUnsafe());
      default -> value;
    };
  }
}
