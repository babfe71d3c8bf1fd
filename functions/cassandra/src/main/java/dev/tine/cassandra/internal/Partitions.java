package dev.tine.cassandra.internal;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.protocol.internal.util.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemBytes;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Table;
import java.util.Objects;

/**
 * Where one mark's items lie in the table that all share. A row's partition key is the item's, led
 * by the name of Tine's table and the mark's token.
 */
record Partitions(String token) {
  /** The stored key of a partition. That of a prefix is a prefix of those of its partitions. */
  String of(Table table, String partition) {
    return table.name() + ":" + token + ":" + partition;
  }

  /** The key of a row that is known to be this mark's, and in this table. */
  ItemKey key(Table table, Row row) {
    return new ItemKey(table, text(row, "pk").substring(of(table, "").length()), text(row, "sk"));
  }

  Item item(Table table, Row row) {
    return ItemBytes.decode(
        key(table, row), Bytes.getArray(Objects.requireNonNull(row.getByteBuffer("item"))));
  }

  static String text(Row row, String column) {
    return Objects.requireNonNull(row.getString(column));
  }
}
