package dev.tine.cassandra.internal;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.protocol.internal.util.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemBytes;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Table;
import java.nio.ByteBuffer;
import java.util.List;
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

  /** The items in such rows. The row of a deleted item stays for a while, with no bytes. */
  List<Item> items(Table table, List<Row> rows) {
    return rows.stream()
        .filter(row -> bytes(row).hasRemaining())
        .map(row -> ItemBytes.decode(key(table, row), Bytes.getArray(bytes(row))))
        .toList();
  }

  private static ByteBuffer bytes(Row row) {
    return Objects.requireNonNull(row.getByteBuffer("item"));
  }

  static String text(Row row, String column) {
    return Objects.requireNonNull(row.getString(column));
  }
}
