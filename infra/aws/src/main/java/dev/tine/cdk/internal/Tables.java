package dev.tine.cdk.internal;

import dev.tine.definition.internal.Role;
import dev.tine.definition.internal.TableActions;
import dev.tine.definition.internal.Variables;
import dev.tine.internal.store.Table;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import software.amazon.awscdk.CfnOutput;
import software.amazon.awscdk.RemovalPolicy;
import software.amazon.awscdk.services.dynamodb.Attribute;
import software.amazon.awscdk.services.dynamodb.AttributeType;
import software.amazon.awscdk.services.dynamodb.BillingMode;
import software.amazon.awscdk.services.dynamodb.ITable;
import software.amazon.awscdk.services.dynamodb.PointInTimeRecoverySpecification;
import software.amazon.awscdk.services.dynamodb.TableEncryption;
import software.amazon.awscdk.services.dynamodb.WarmThroughput;
import software.amazon.awscdk.services.iam.PolicyStatement;
import software.amazon.awscdk.services.lambda.Function;
import software.constructs.Construct;

/**
 * The state and receipts tables. They have no replicas, because a conditional write is checked in
 * one region only.
 */
public final class Tables {
  private final Map<Table, ITable> tables = new EnumMap<>(Table.class);

  /** The units a second that a table can take at once, without scaling up first. */
  public record Warmth(int readUnits, int writeUnits) {
    /** What DynamoDB gives a new on-demand table, and the least that it accepts. */
    public static final Warmth NEW_TABLE = new Warmth(12_000, 4_000);

    public Warmth {
      if (readUnits < 12_000 || writeUnits < 4_000) {
        throw new IllegalArgumentException(
            "Warm throughput is at least a new table's 12000 read and 4000 write units a second,"
                + " not %d and %d.".formatted(readUnits, writeUnits));
      }
    }
  }

  /** Makes each table that has no name in {@code existing}. */
  public Tables(Construct scope, Map<Table, String> existing, Warmth warmth) {
    if (!existing.isEmpty() && !warmth.equals(Warmth.NEW_TABLE)) {
      throw new IllegalArgumentException(
          "The stack cannot warm tables that it did not make. Leave warmThroughput out, and use"
              + " aws dynamodb update-table --warm-throughput.");
    }
    for (Table table : Table.values()) {
      String id = Ids.of(table);
      String name = existing.get(table);
      ITable resource =
          name == null
              ? create(scope, id, warmth)
              : software.amazon.awscdk.services.dynamodb.Table.fromTableName(scope, id, name);
      tables.put(table, resource);
      CfnOutput.Builder.create(scope, id + "Table").value(resource.getTableName()).build();
    }
  }

  /** Tells a function the tables' names, and allows it the calls of its role. */
  void connect(Role role, Function function) {
    tables.forEach(
        (table, resource) -> {
          function.addEnvironment(variable(table), resource.getTableName());
          List<String> calls = TableActions.granted(role, table);
          if (calls.isEmpty()) {
            return;
          }
          function.addToRolePolicy(
              PolicyStatement.Builder.create()
                  .actions(calls.stream().map("dynamodb:"::concat).toList())
                  .resources(List.of(resource.getTableArn()))
                  .build());
          // DynamoDB needs no more than this of a writer.
          Encryption.of(resource).grantRead(function);
        });
  }

  private static String variable(Table table) {
    return switch (table) {
      case STATE -> Variables.STATE_TABLE;
      case RECEIPTS -> Variables.RECEIPTS_TABLE;
    };
  }

  private static ITable create(Construct scope, String id, Warmth warmth) {
    var table = software.amazon.awscdk.services.dynamodb.Table.Builder.create(scope, id);
    // Traffic warms a table too, and DynamoDB refuses a value under the one that it has reached.
    if (!warmth.equals(Warmth.NEW_TABLE)) {
      table.warmThroughput(
          WarmThroughput.builder()
              .readUnitsPerSecond(warmth.readUnits())
              .writeUnitsPerSecond(warmth.writeUnits())
              .build());
    }
    return table
        .partitionKey(text(Table.PARTITION_KEY))
        .sortKey(text(Table.SORT_KEY))
        .timeToLiveAttribute(Table.EXPIRES)
        .billingMode(BillingMode.PAY_PER_REQUEST)
        .encryption(TableEncryption.AWS_MANAGED)
        .pointInTimeRecoverySpecification(
            PointInTimeRecoverySpecification.builder().pointInTimeRecoveryEnabled(true).build())
        .deletionProtection(true)
        .removalPolicy(RemovalPolicy.RETAIN)
        .build();
  }

  private static Attribute text(String name) {
    return Attribute.builder().name(name).type(AttributeType.STRING).build();
  }
}
