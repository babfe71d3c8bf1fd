package dev.tine.cassandra.internal;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore.Page;
import dev.tine.internal.store.Table;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a walk through the whole table, which keeps the rows of one prefix. The walk is in
 * Cassandra's order: by the hash of the partition key, then by that key, then by sort key.
 *
 * <p>Cassandra has no serial read of many partitions, so this reads a quorum. That sees every write
 * that was acknowledged or that a serial read has seen, because both commit it to a quorum first.
 */
final class Scan {
  /** Leads the partition of a page's end, if it ended on a row that is not one of the prefix. */
  private static final String FOREIGN = "@";

  private static final String SELECT = "SELECT pk, sk, item FROM %s";
  private static final int PAGE_BYTES = 1 << 20;

  private final Connection connection;
  private final Partitions partitions;
  private final Table table;
  private final String prefix;
  private final int limit;
  private final List<Row> seen = new ArrayList<>();
  private int bytes;

  Scan(Connection connection, Partitions partitions, Table table, String prefix, int limit) {
    this.connection = connection;
    this.partitions = partitions;
    this.table = table;
    this.prefix = partitions.of(table, prefix);
    this.limit = limit;
  }

  Page pageAfter(@Nullable ItemKey after) {
    if (after == null) {
      read(SELECT);
    } else if (after.partition().startsWith(FOREIGN)) {
      readPartitionsAfter(after.partition().substring(FOREIGN.length()));
    } else {
      String partition = partitions.of(table, after.partition());
      read(SELECT + " WHERE pk = ? AND sk > ?", partition, after.sort());
      readPartitionsAfter(partition);
    }
    return new Page(
        partitions.items(table, seen.stream().filter(this::isWanted).toList()),
        isFull() ? end(seen.get(seen.size() - 1)) : null);
  }

  /** Two partition keys can have one hash, and going on from the next hash would skip one. */
  private void readPartitionsAfter(String partition) {
    List<String> sameHash =
        connection.read(
            ConsistencyLevel.QUORUM,
            "SELECT DISTINCT pk FROM %s WHERE token(pk) = token(?)",
            rows -> rows.map(row -> Partitions.text(row, "pk")).all(),
            partition);
    for (String other : sameHash) {
      if (ItemKey.compare(other, partition) > 0) {
        read(SELECT + " WHERE pk = ?", other);
      }
    }
    read(SELECT + " WHERE token(pk) > token(?)", partition);
  }

  private void read(String cql, Object... values) {
    if (isFull()) {
      return;
    }
    for (Row row : connection.read(ConsistencyLevel.QUORUM, cql, this::whatFits, values)) {
      seen.add(row);
      bytes += size(row);
    }
  }

  /** Changes nothing, because a read that fails half way is made again. */
  private List<Row> whatFits(ResultSet rows) {
    List<Row> taken = new ArrayList<>();
    int total = bytes;
    for (Row row : rows) {
      taken.add(row);
      total += size(row);
      if (seen.size() + taken.size() >= limit || total >= PAGE_BYTES) {
        break;
      }
    }
    return taken;
  }

  private boolean isFull() {
    return seen.size() >= limit || bytes >= PAGE_BYTES;
  }

  private boolean isWanted(Row row) {
    return Partitions.text(row, "pk").startsWith(prefix);
  }

  private ItemKey end(Row last) {
    return isWanted(last)
        ? partitions.key(table, last)
        : new ItemKey(table, FOREIGN + Partitions.text(last, "pk"), "-");
  }

  private static int size(Row row) {
    ByteBuffer item = row.getByteBuffer("item");
    return item == null ? 0 : item.remaining();
  }
}
