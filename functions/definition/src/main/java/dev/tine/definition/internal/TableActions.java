package dev.tine.definition.internal;

import dev.tine.internal.store.Table;
import java.util.List;

/** The DynamoDB calls that each function may make on each table. IAM refuses all others. */
public final class TableActions {
  private TableActions() {}

  /** The names of the calls, as in DynamoDB's API and after {@code dynamodb:} in a policy. */
  public static List<String> granted(Role role, Table table) {
    return switch (role) {
      case INGEST ->
          switch (table) {
            // A rebuild, a close and an erase scan for the history and for a state's keys.
            case STATE -> List.of("BatchGetItem", "DeleteItem", "PutItem", "Query", "Scan");
            // A deleted receipt would let a record count again, so only the TTL removes one.
            case RECEIPTS -> List.of("BatchGetItem", "PutItem", "Query");
          };
      case QUERY ->
          switch (table) {
            case STATE -> List.of("BatchGetItem", "Query", "Scan");
            case RECEIPTS -> List.of("BatchGetItem", "Query");
          };
    };
  }
}
