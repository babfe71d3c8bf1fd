package dev.tine.cassandra.internal;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import dev.tine.internal.TineException;
import java.util.Map;

/**
 * The one table, and what its keyspace must promise. Tine never makes the table: functions that
 * raced to do so could leave the cluster with two.
 */
final class Schema {
  private static final String TABLE = "tine_items";

  private final Options options;

  Schema(Options options) {
    this.options = options;
  }

  /** The table's name in CQL. */
  String table() {
    return "\"" + options.keyspace() + "\"." + TABLE;
  }

  /** Returns the keyspace, or throws if it or the table is missing. */
  KeyspaceMetadata require(CqlSession session) {
    return session
        .getMetadata()
        .getKeyspace(CqlIdentifier.fromInternal(options.keyspace()))
        .filter(keyspace -> keyspace.getTable(TABLE).isPresent())
        .orElseThrow(
            () ->
                refusal(
                    "has no table for Tine. Make the keyspace, and then run: CREATE TABLE "
                        + table()
                        + " (pk text, sk text, ver bigint, item blob, PRIMARY KEY (pk, sk));"));
  }

  /** The table's {@code gc_grace_seconds}. The session learns of a change by itself. */
  int gcGraceSeconds(CqlSession session) {
    Map<CqlIdentifier, Object> settings =
        require(session).getTable(TABLE).orElseThrow().getOptions();
    return (Integer) requireNonNull(settings.get(CqlIdentifier.fromInternal("gc_grace_seconds")));
  }

  /**
   * Refuses a keyspace in which the crash of one node loses acknowledged writes. That would make
   * counts too low and leave the mark in place.
   */
  void requireDurable(CqlSession session) {
    KeyspaceMetadata keyspace = require(session);
    if (!keyspace.isDurableWrites()) {
      throw refusal(
          "skips the commit log, so a crash would lose counts. Set durable_writes to true.");
    }
    if (copies(keyspace) < 2 && !syncsEachWrite(session)) {
      throw refusal(
          "keeps one copy of each item, and Tine cannot see that it syncs a write before it"
              + " acknowledges it, so a crash could lose counts. Keep three copies. Or set"
              + " commitlog_sync to batch or group, and let the role select from"
              + " system_views.settings. Or accept the risk with checkDurability=false in the URL.");
    }
  }

  /** Adds up the replication factors. One such as "3/1" has a copy that is only transient. */
  private static int copies(KeyspaceMetadata keyspace) {
    return keyspace.getReplication().values().stream()
        .filter(factor -> factor.matches("[0-9]{1,4}(/[0-9]+)?"))
        .mapToInt(factor -> Integer.parseInt(factor.split("/", -1)[0]))
        .sum();
  }

  private static boolean syncsEachWrite(CqlSession session) {
    try {
      Row setting =
          session
              .execute(
                  SimpleStatement.newInstance(
                          "SELECT value FROM system_views.settings WHERE name = 'commitlog_sync'")
                      .setConsistencyLevel(DefaultConsistencyLevel.ONE))
              .one();
      return setting != null && !"periodic".equals(setting.getString(0));
    } catch (QueryValidationException notAllowedOrTooOld) {
      return false;
    }
  }

  private TineException refusal(String why) {
    return new TineException(TineException.Kind.CONFLICT, options.describe() + " " + why);
  }
}
