package dev.tine.bench.internal;

import dev.tine.dynamodb.internal.AttributeValues;
import dev.tine.dynamodb.internal.ClientSettings;
import dev.tine.dynamodb.internal.DynamoDbStore;
import dev.tine.emulators.internal.Emulator;
import dev.tine.emulators.internal.Tables;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.DoubleAdder;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.WriteRequest;

/** A new DynamoDB emulator, and the SDK client that every contender uses on it. */
final class Dynamo implements AutoCloseable {
  private static final int WRITES_PER_BATCH = 25;

  private final Emulator emulator = Emulator.dynamoDb();
  private final DynamoDbClient client;
  private int deployments;

  /** The capacity that the emulator reports for a store's requests. */
  record Meter(DoubleAdder reads, DoubleAdder writes) {
    Meter() {
      this(new DoubleAdder(), new DoubleAdder());
    }

    void reset() {
      reads.reset();
      writes.reset();
    }
  }

  /** Adds {@code delay} to each request. */
  Dynamo(Duration delay) {
    client = client(emulator.endpoint(), delay);
  }

  static DynamoDbClient client(URI endpoint, Duration delay) {
    ExecutionInterceptor delaying =
        new ExecutionInterceptor() {
          @Override
          public void beforeTransmission(
              Context.BeforeTransmission context, ExecutionAttributes attributes) {
            Threads.pause(delay);
          }
        };
    return ClientSettings.build(
        ClientSettings.builder(delaying)
            .endpointOverride(endpoint)
            .region(Region.US_EAST_1)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test"))));
  }

  DynamoDbClient client() {
    return client;
  }

  Tables newTables() {
    return Tables.create(emulator.endpoint(), "bench" + deployments++);
  }

  OrderedStore store(Tables tables, Meter meter) {
    return store(client, tables, meter);
  }

  static OrderedStore store(DynamoDbClient client, Tables tables, Meter meter) {
    return new DynamoDbStore(
        client,
        new DynamoDbStore.Options(
            tables.state(),
            tables.receipts(),
            DynamoDbStore.Options.PATIENCE,
            meter.reads()::add,
            meter.writes()::add));
  }

  /** Writes items in bulk, which is several times as fast as a store's conditional writes. */
  void load(Tables tables, List<Item> items) {
    for (Table table : Table.values()) {
      load(
          table == Table.STATE ? tables.state() : tables.receipts(),
          items.stream()
              .filter(item -> item.key().table() == table)
              .map(AttributeValues::of)
              .toList());
    }
  }

  void load(String table, List<Map<String, AttributeValue>> items) {
    List<WriteRequest> writes =
        items.stream()
            .map(item -> WriteRequest.builder().putRequest(put -> put.item(item)).build())
            .toList();
    Threads.share(
        DynamoDbStore.PARALLELISM,
        (writes.size() + WRITES_PER_BATCH - 1) / WRITES_PER_BATCH,
        i -> {
          int to = Math.min(writes.size(), (i + 1) * WRITES_PER_BATCH);
          List<WriteRequest> some = writes.subList(i * WRITES_PER_BATCH, to);
          client.batchWriteItem(batch -> batch.requestItems(Map.of(table, some)));
        });
  }

  @Override
  public void close() {
    client.close();
    emulator.close();
  }
}
