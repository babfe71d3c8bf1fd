package dev.tine.definition.internal;

import dev.tine.internal.store.Table;
import java.util.List;

/** The DynamoDB calls that each function may make on each table. IAM refuses all others. */
public final class TableActions {
  private TableActions() {}

  /** The names of the calls, as in DynamoDB's API and after {@code dynamodb:} in a policy. */
  public static List<String> granted(Role role, Table table) {
    return switch (role) {
      // Only the upgrade scans, since earlier formats list their keys nowhere else.
      case INGEST -> List.of("BatchGetItem", "DeleteItem", "PutItem", "Query", "Scan");
      case QUERY -> table == Table.STATE ? List.of("BatchGetItem", "Query") : List.of();
    };
  }
}
