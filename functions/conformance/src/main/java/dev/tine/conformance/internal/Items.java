package dev.tine.conformance.internal;

import dev.tine.internal.Limits;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.Table;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Items to test with. */
public final class Items {
  private Items() {}

  public static ItemKey key(String partition, String sort) {
    return new ItemKey(Table.STATE, partition, sort);
  }

  public static Item cell(ItemKey key, long version, String number) {
    return new Item(key, version, new Attributes(Map.of("val", new BigDecimal(number))));
  }

  public static List<Item> cells(String partition, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> cell(key(partition, "%05d".formatted(i)), 1, Integer.toString(i)))
        .toList();
  }

  /**
   * Cells whose value and prev are both as large as they may be. Their sort keys start with "s".
   */
  public static List<Item> largestCells(String partition, int count) {
    Attributes largest =
        new Attributes()
            .with("val", new Bytes(noise(Limits.VALUE_BYTES)))
            .with("prev", new Bytes(noise(Limits.VALUE_BYTES - 1)));
    return IntStream.range(0, count)
        .mapToObj(i -> new Item(key(partition, "s" + i), 2, largest))
        .toList();
  }

  public static List<Put> firstPuts(List<Item> items) {
    return items.stream().map(item -> new Put(item, Put.ABSENT)).toList();
  }

  public static List<ItemKey> keys(List<Item> items) {
    return items.stream().map(Item::key).toList();
  }

  /** Bytes that do not compress. */
  public static byte[] noise(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }
}
