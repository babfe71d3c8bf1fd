package dev.tine.bench.internal;

import static dev.tine.dynamodb.internal.DynamoDbStore.PARALLELISM;
import static java.util.Objects.requireNonNull;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.tine.emulators.internal.Tables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * The usual idempotency pattern: put a marker, update each counter, complete the marker. It is
 * cheaper than an exact one, since a death between two counters counts the first twice.
 */
final class PerRecord {

  private final DynamoDbClient client;
  private final Tables tables;
  private long sent;

  PerRecord(DynamoDbClient client, Tables tables) {
    this.client = client;
    this.tables = tables;
  }

  /** By DynamoDB's rules: two units for the marker and for each distinct word of each record. */
  static long transactionUnits(List<String> records) {
    return records.stream().mapToLong(record -> 2L * (1 + counts(record).size())).sum();
  }

  void fill(Dynamo dynamo, Map<String, Long> counts) {
    List<Map<String, AttributeValue>> items = new ArrayList<>();
    counts.forEach((word, count) -> items.add(counter(word, count)));
    dynamo.load(tables.state(), items);
  }

  static Map<String, AttributeValue> counter(String word, long count) {
    Map<String, AttributeValue> item = new HashMap<>(key(word));
    item.put("val", fromN(Long.toString(count)));
    return item;
  }

  void send(List<String> records) {
    long first = sent;
    sent += records.size();
    Threads.share(
        PARALLELISM, records.size(), i -> apply(Writer.sequenceNumber(first + i), records.get(i)));
  }

  private void apply(String id, String record) {
    Map<String, AttributeValue> marker = new HashMap<>(key(id));
    marker.put("phase", fromS("started"));
    client.putItem(
        put ->
            put.tableName(tables.receipts())
                .item(marker)
                .conditionExpression("attribute_not_exists(pk)"));
    counts(record)
        .forEach((word, n) -> update(tables.state(), word, "ADD val :v", fromN(n.toString())));
    update(tables.receipts(), id, "SET phase = :v", fromS("complete"));
  }

  private void update(String table, String id, String expression, AttributeValue value) {
    client.updateItem(
        update ->
            update
                .tableName(table)
                .key(key(id))
                .updateExpression(expression)
                .expressionAttributeValues(Map.of(":v", value)));
  }

  void check(Totals totals) {
    Map<String, Long> stored = new HashMap<>();
    for (Map<String, AttributeValue> item :
        client.scanPaginator(scan -> scan.tableName(tables.state())).items()) {
      stored.put(
          requireNonNull(item.get("pk")).s(), Long.valueOf(requireNonNull(item.get("val")).n()));
    }
    totals.check("The per-record pattern", words -> words.stream().map(stored::get).toList());
  }

  private static Map<String, Long> counts(String record) {
    return new Totals().add(List.of(record)).counts();
  }

  private static Map<String, AttributeValue> key(String id) {
    return Map.of("pk", fromS(id), "sk", fromS("-"));
  }
}
