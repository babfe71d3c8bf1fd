package dev.tine.cassandra.internal;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import dev.tine.internal.FanOut;
import dev.tine.internal.TineException;
import dev.tine.internal.store.MarkableStore;
import dev.tine.internal.store.OrderedStore;

/**
 * A keyspace in Cassandra. A mark is a row of the same table as the items, so it is missing if the
 * table was truncated or made again, or if the URL names another cluster.
 */
final class CassandraStore extends CassandraItems implements MarkableStore, AutoCloseable {
  private static final int PARALLELISM = 32;

  private final Connection connection;
  private final FanOut fanOut;

  CassandraStore(Connection connection) {
    this(connection, new FanOut(PARALLELISM));
  }

  private CassandraStore(Connection connection, FanOut fanOut) {
    super(connection, fanOut, "", () -> {});
    this.connection = connection;
    this.fanOut = fanOut;
  }

  @Override
  public void mark(String state, String token) {
    connection.write("INSERT INTO %s (pk, sk) VALUES (?, ?)", markOf(token), state);
  }

  @Override
  public OrderedStore guarded(String state, String token) {
    return new CassandraItems(connection, fanOut, token, () -> requireMark(state, token));
  }

  /** A mark never changes, so a quorum is enough. Serial reads of it would all be rivals. */
  private void requireMark(String state, String token) {
    if (connection.read(
        ConsistencyLevel.QUORUM,
        "SELECT sk FROM %s WHERE pk = ?",
        rows -> rows.one() == null,
        markOf(token))) {
      throw new TineException(
          TineException.Kind.CONFLICT,
          ("%s has lost the state %s: its table was truncated or made again, or it is not the"
                  + " keyspace that the state began in. Tine has stopped so that no count is too"
                  + " low. If the URL was changed, change it back. Otherwise count again into a"
                  + " state with a new name.")
              .formatted(connection.describe(), state));
    }
  }

  private static String markOf(String token) {
    return "mark:" + token;
  }

  @Override
  public void close() {
    connection.close();
  }
}
