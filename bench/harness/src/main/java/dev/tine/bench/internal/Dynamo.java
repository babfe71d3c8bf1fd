package dev.tine.bench.internal;

import dev.tine.dynamodb.internal.ClientSettings;
import dev.tine.dynamodb.internal.DynamoDbStore;
import dev.tine.emulators.internal.Emulator;
import dev.tine.emulators.internal.Tables;
import dev.tine.internal.store.OrderedStore;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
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

  Dynamo() {
    client =
        ClientSettings.build(
            ClientSettings.builder()
                .endpointOverride(emulator.endpoint())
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

  /** A store that adds the capacity which the emulator reports to a meter. */
  OrderedStore store(Tables tables, Meter meter) {
    return new DynamoDbStore(
        client,
        new DynamoDbStore.Options(
            tables.state(),
            tables.receipts(),
            DynamoDbStore.Options.PATIENCE,
            units -> meter.add(Meter.Of.READ_UNITS, units),
            units -> meter.add(Meter.Of.WRITE_UNITS, units)));
  }

  /** Writes items in bulk. */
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
