package dev.tine.emulators.internal;

import dev.tine.definition.internal.Variables;
import dev.tine.internal.store.Table;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** The names of a deployment's two tables, at an emulator or LocalStack. */
public record Tables(URI endpoint, String state, String receipts) {
  /** Creates {@code PREFIX-state} and {@code PREFIX-receipts} if need be, ready for use. */
  public static Tables create(URI endpoint, String prefix) {
    Tables tables = new Tables(endpoint, prefix + "-state", prefix + "-receipts");
    for (Table table : Table.values()) {
      createOne(endpoint, tables.name(table));
    }
    return tables;
  }

  /** Creates a table with the same keys as those two if need be, ready for use. */
  public static void createOne(URI endpoint, String name) {
    AwsJson dynamoDb = new AwsJson(AwsJson.Service.DYNAMODB, endpoint);
    try {
      dynamoDb.create("CreateTable", definition(name));
      dynamoDb.awaitActive("DescribeTable", Map.of("TableName", name), "/Table/TableStatus");
    } catch (IOException e) {
      throw new SetupException(
          "Could not create the tables at %s: %s. Is it running?"
              .formatted(endpoint, e.getMessage()),
          e);
    }
  }

  private static Map<String, Object> definition(String name) {
    return Map.of(
        "TableName",
        name,
        "BillingMode",
        "PAY_PER_REQUEST",
        "KeySchema",
        List.of(
            Map.of("AttributeName", Table.PARTITION_KEY, "KeyType", "HASH"),
            Map.of("AttributeName", Table.SORT_KEY, "KeyType", "RANGE")),
        "AttributeDefinitions",
        List.of(
            Map.of("AttributeName", Table.PARTITION_KEY, "AttributeType", "S"),
            Map.of("AttributeName", Table.SORT_KEY, "AttributeType", "S")));
  }

  public String name(Table table) {
    return switch (table) {
      case STATE -> state;
      case RECEIPTS -> receipts;
    };
  }

  /** The variables that point a function at these tables, with dummy credentials. */
  public Map<String, String> environment() {
    return Map.ofEntries(
        Map.entry(Variables.DYNAMODB_ENDPOINT, endpoint.toString()),
        Map.entry(Variables.STATE_TABLE, state),
        Map.entry(Variables.RECEIPTS_TABLE, receipts),
        Map.entry("AWS_REGION", AwsJson.REGION),
        Map.entry("AWS_ACCESS_KEY_ID", "test"),
        Map.entry("AWS_SECRET_ACCESS_KEY", "test"),
        Map.entry("AWS_EC2_METADATA_DISABLED", "true"));
  }
}
