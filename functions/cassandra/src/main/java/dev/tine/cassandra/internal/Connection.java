package dev.tine.cassandra.internal;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.connection.ClosedConnectionException;
import com.datastax.oss.driver.api.core.connection.HeartbeatException;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.servererrors.QueryConsistencyException;
import dev.tine.internal.store.StoreException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements on a session, which it opens at the first one. It opens another once no node
 * answers, since a frozen function's connections die and its password may have been rotated.
 */
final class Connection implements AutoCloseable {
  private static final int TRIES = 3;

  private final Options options;
  private final Schema schema;
  private @Nullable CqlSession session;
  private volatile boolean durable;

  Connection(Options options) {
    this.options = options;
    this.schema = new Schema(options);
    this.durable = !options.checkDurability();
  }

  String describe() {
    return options.describe();
  }

  int gcGraceSeconds() {
    return schema.gcGraceSeconds(session());
  }

  /**
   * Runs a read, and hands its rows to a function, which may be called again after a failure.
   *
   * @param cql a statement with {@code %s} for the table, and a question mark for each value
   */
  <T> T read(ConsistencyLevel level, String cql, Function<ResultSet, T> rows, Object... values) {
    return send(on -> rows.apply(execute(on, level, cql, values)));
  }

  /**
   * Runs a write, and returns whether its condition held. One that timed out may have landed, and
   * is sent again, so it may then be refused because of itself.
   */
  boolean write(String cql, @Nullable Object... values) {
    return send(
        on -> {
          if (!durable) {
            schema.requireDurable(on);
            durable = true;
          }
          return execute(on, ConsistencyLevel.QUORUM, cql, values).wasApplied();
        });
  }

  /** The session prepares each statement once, so a role that only reads never prepares a write. */
  private ResultSet execute(
      CqlSession on, ConsistencyLevel level, String cql, @Nullable Object[] values) {
    return on.execute(
        on.prepare(cql.replace("%s", schema.table())).bind(values).setConsistencyLevel(level));
  }

  private <T> T send(Function<CqlSession, T> request) {
    for (int tried = 1; ; tried++) {
      CqlSession on = session();
      try {
        return request.apply(on);
      } catch (DriverException | IllegalStateException e) {
        boolean unreachable = isUnreachable(e) || on.isClosed();
        if (unreachable) {
          discard(on);
        }
        // Rivals for one partition make a transaction time out, and the next try mostly succeeds.
        if (tried == TRIES || !(unreachable || e instanceof QueryConsistencyException)) {
          throw failure(e);
        }
      }
    }
  }

  private static boolean isUnreachable(RuntimeException e) {
    return e instanceof AllNodesFailedException
        || e instanceof ClosedConnectionException
        || e instanceof HeartbeatException
        || e instanceof DriverTimeoutException;
  }

  private synchronized CqlSession session() {
    if (session == null) {
      session = open();
    }
    return session;
  }

  private CqlSession open() {
    CqlSession opened;
    try {
      opened = Sessions.open(options);
    } catch (DriverException | IllegalStateException e) {
      throw failure(e);
    }
    try {
      schema.require(opened);
      return opened;
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  /** Lets the requests of other threads finish, and does not wait for them. */
  private synchronized void discard(CqlSession failed) {
    if (failed.equals(session)) {
      session = null;
      failed.closeAsync();
    }
  }

  private StoreException failure(RuntimeException cause) {
    String why = Tombstones.caused(cause) ? Tombstones.ADVICE : cause.getMessage();
    return new StoreException("A request to " + describe() + " failed: " + why, cause);
  }

  @Override
  public synchronized void close() {
    if (session != null) {
      session.close();
      session = null;
    }
  }
}
