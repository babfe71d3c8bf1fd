package dev.tine.definition.internal;

import java.util.List;

/** The DynamoDB calls that each function may make on both tables. IAM refuses all others. */
public final class TableActions {
  private TableActions() {}

  /** The names of the calls, as in DynamoDB's API and after {@code dynamodb:} in a policy. */
  public static List<String> granted(Role role) {
    return switch (role) {
      // Only the upgrade scans, since earlier formats list their keys nowhere else.
      case INGEST -> List.of("BatchGetItem", "DeleteItem", "PutItem", "Query", "Scan");
      case QUERY -> List.of("BatchGetItem", "Query");
    };
  }
}
