package dev.tine.dynamodb.internal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static software.amazon.awssdk.services.dynamodb.model.ReturnConsumedCapacity.TOTAL;

import dev.tine.internal.FanOut;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Patience;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.Table;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.exception.SdkServiceException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchGetItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.DeleteItemRequest;
import software.amazon.awssdk.services.dynamodb.model.KeysAndAttributes;
import software.amazon.awssdk.services.dynamodb.model.PutItemRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryRequest;
import software.amazon.awssdk.services.dynamodb.model.QueryResponse;
import software.amazon.awssdk.services.dynamodb.model.ScanRequest;
import software.amazon.awssdk.services.dynamodb.model.ScanResponse;

/**
 * The store on two DynamoDB tables. Lost replies and server errors are left to the client's own
 * retries, which are safe because every put is conditional. Throttling is waited out here, so the
 * client must come from {@link ClientSettings#build}.
 */
public final class DynamoDbStore implements OrderedStore {
  /** Requests under way at once in one call. The HTTP client should keep as many connections. */
  public static final int PARALLELISM = 32;

  private static final int KEYS_PER_BATCH_GET = 100;

  /** DynamoDB cuts a reply at 1 MB of one partition, so a full one has cost at least this much. */
  private static final int UNITS_OF_A_FULL_REPLY = 128;

  private final DynamoDbClient client;
  private final Options options;
  private final FanOut fanOut;
  private final Supplier<Backoff> backoffs;

  /**
   * Where the tables are, and who is told what requests cost.
   *
   * @param patience how long a throttled request goes on trying, unless the caller has a {@link
   *     Patience} of its own
   * @param readUnits takes the capacity that each read consumed, from any thread
   * @param writeUnits likewise for writes
   */
  public record Options(
      String stateTable,
      String receiptsTable,
      Duration patience,
      DoubleConsumer readUnits,
      DoubleConsumer writeUnits) {
    /** This leaves a query time for a few throttled requests before the gateway gives up. */
    public static final Duration PATIENCE = Duration.ofSeconds(8);

    public Options {
      if (stateTable.equals(receiptsTable)) {
        throw new IllegalArgumentException(
            "State and receipts need a table each, but both are '" + stateTable + "'.");
      }
    }
  }

  public DynamoDbStore(DynamoDbClient client, Options options) {
    this(client, options, new FanOut(PARALLELISM), () -> Backoff.lasting(options.patience()));
  }

  private DynamoDbStore(
      DynamoDbClient client, Options options, FanOut fanOut, Supplier<Backoff> backoffs) {
    this.client = client;
    this.options = options;
    this.fanOut = fanOut;
    this.backoffs = backoffs;
  }

  /** A store that tells nobody what it consumes. */
  public DynamoDbStore(DynamoDbClient client, String stateTable, String receiptsTable) {
    this(client, new Options(stateTable, receiptsTable, Options.PATIENCE, read -> {}, wrote -> {}));
  }

  @Override
  public OrderedStore with(Patience patience) {
    return new DynamoDbStore(client, options, fanOut, () -> new Backoff(patience));
  }

  @Override
  public Sizes sizes() {
    return new Sizes(400 << 10, 1 << 10);
  }

  @Override
  public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
    List<ItemKey> distinct = List.copyOf(new LinkedHashSet<>(keys));
    Map<ItemKey, Item> found = new ConcurrentHashMap<>();
    fanOut.run(
        (distinct.size() + KEYS_PER_BATCH_GET - 1) / KEYS_PER_BATCH_GET,
        batch -> {
          int from = batch * KEYS_PER_BATCH_GET;
          int to = Math.min(from + KEYS_PER_BATCH_GET, distinct.size());
          getBatch(distinct.subList(from, to), found);
        });
    return new HashMap<>(found);
  }

  /** A key is known to be absent only once DynamoDB no longer lists it as unprocessed. */
  private void getBatch(List<ItemKey> keys, Map<ItemKey, Item> found) {
    Backoff backoff = backoffs.get();
    List<ItemKey> left = keys;
    while (!left.isEmpty()) {
      BatchGetItemRequest request = batchGet(left);
      BatchGetItemResponse response = send(() -> client.batchGetItem(request), backoff);
      DoubleAdder cost = new DoubleAdder();
      response.consumedCapacity().forEach(units -> meter(cost::add, units));
      options.readUnits().accept(cost.sum());
      List<ItemKey> unprocessed = new ArrayList<>();
      for (Table table : Table.values()) {
        for (Item item : items(table, response.responses().getOrDefault(name(table), List.of()))) {
          found.put(item.key(), item);
        }
        KeysAndAttributes rest = response.unprocessedKeys().get(name(table));
        if (rest != null) {
          rest.keys().forEach(key -> unprocessed.add(AttributeValues.key(table, key)));
        }
      }
      // A reply that was merely full needs no wait. Any other that left keys out was throttled.
      if (cost.sum() >= UNITS_OF_A_FULL_REPLY) {
        backoff = backoffs.get();
      } else if (!unprocessed.isEmpty()) {
        backoff.await(null);
      }
      left = unprocessed;
    }
  }

  private BatchGetItemRequest batchGet(List<ItemKey> keys) {
    Map<String, KeysAndAttributes> byTable = new HashMap<>();
    keys.stream()
        .collect(groupingBy(ItemKey::table, mapping(AttributeValues::of, toList())))
        .forEach(
            (table, ofTable) ->
                byTable.put(
                    name(table),
                    KeysAndAttributes.builder().keys(ofTable).consistentRead(true).build()));
    return BatchGetItemRequest.builder()
        .requestItems(byTable)
        .returnConsumedCapacity(TOTAL)
        .build();
  }

  @Override
  public List<Put> put(List<Put> puts) {
    boolean[] refused = new boolean[puts.size()];
    fanOut.run(puts.size(), i -> refused[i] = !putOne(puts.get(i)));
    return IntStream.range(0, puts.size()).filter(i -> refused[i]).mapToObj(puts::get).toList();
  }

  private boolean putOne(Put put) {
    PutItemRequest.Builder builder =
        PutItemRequest.builder()
            .tableName(name(put.item().key().table()))
            .item(AttributeValues.of(put.item()))
            .returnConsumedCapacity(TOTAL);
    if (put.expected() == Put.ABSENT) {
      builder.conditionExpression("attribute_not_exists(" + Table.PARTITION_KEY + ")");
    } else {
      builder
          .conditionExpression(Table.VERSION + " = :expected")
          .expressionAttributeValues(
              Map.of(":expected", AttributeValue.fromN(Long.toString(put.expected()))));
    }
    PutItemRequest request = builder.build();
    return send(
        () -> {
          try {
            meter(options.writeUnits(), client.putItem(request).consumedCapacity());
            return true;
          } catch (ConditionalCheckFailedException refusal) {
            // DynamoDB bills a refused write without reporting its cost. It is at least one unit.
            options.writeUnits().accept(1);
            return false;
          }
        });
  }

  @Override
  public void delete(Collection<ItemKey> keys) {
    List<ItemKey> distinct = List.copyOf(new LinkedHashSet<>(keys));
    fanOut.run(distinct.size(), i -> deleteOne(distinct.get(i)));
  }

  private void deleteOne(ItemKey key) {
    DeleteItemRequest request =
        DeleteItemRequest.builder()
            .tableName(name(key.table()))
            .key(AttributeValues.of(key))
            .returnConsumedCapacity(TOTAL)
            .build();
    meter(options.writeUnits(), send(() -> client.deleteItem(request)).consumedCapacity());
  }

  @Override
  public Page query(
      Table table, String partition, String from, String to, @Nullable ItemKey after, int limit) {
    QueryRequest request =
        QueryRequest.builder()
            .tableName(name(table))
            .keyConditionExpression(
                Table.PARTITION_KEY + " = :key AND " + Table.SORT_KEY + " BETWEEN :from AND :to")
            .expressionAttributeValues(
                Map.of(
                    ":key", AttributeValue.fromS(partition),
                    ":from", AttributeValue.fromS(from),
                    ":to", AttributeValue.fromS(to)))
            .exclusiveStartKey(after == null ? null : AttributeValues.of(after))
            .limit(limit)
            .consistentRead(true)
            .returnConsumedCapacity(TOTAL)
            .build();
    QueryResponse response = send(() -> client.query(request));
    meter(options.readUnits(), response.consumedCapacity());
    return page(table, response.items(), response.lastEvaluatedKey());
  }

  @Override
  public Page scan(Table table, String partitionPrefix, @Nullable ItemKey after, int limit) {
    ScanRequest request =
        ScanRequest.builder()
            .tableName(name(table))
            .filterExpression("begins_with(" + Table.PARTITION_KEY + ", :prefix)")
            .expressionAttributeValues(Map.of(":prefix", AttributeValue.fromS(partitionPrefix)))
            .exclusiveStartKey(after == null ? null : AttributeValues.of(after))
            .limit(limit)
            .consistentRead(true)
            .returnConsumedCapacity(TOTAL)
            .build();
    ScanResponse response = send(() -> client.scan(request));
    meter(options.readUnits(), response.consumedCapacity());
    return page(table, response.items(), response.lastEvaluatedKey());
  }

  private static Page page(
      Table table, List<Map<String, AttributeValue>> items, Map<String, AttributeValue> last) {
    return new Page(items(table, items), last.isEmpty() ? null : AttributeValues.key(table, last));
  }

  private static List<Item> items(Table table, List<Map<String, AttributeValue>> items) {
    return items.stream().map(item -> AttributeValues.item(table, item)).toList();
  }

  private <T> T send(Supplier<T> request) {
    return send(request, backoffs.get());
  }

  private <T> T send(Supplier<T> request, Backoff backoff) {
    while (true) {
      try {
        return request.get();
      } catch (SdkException | UncheckedIOException e) {
        if (!(e instanceof SdkServiceException refusal && refusal.isThrottlingException())) {
          throw new StoreException(
              "A request to DynamoDB (tables %s and %s) failed: %s"
                  .formatted(options.stateTable(), options.receiptsTable(), e.getMessage()),
              e);
        }
        backoff.await(e);
      }
    }
  }

  private static void meter(DoubleConsumer units, @Nullable ConsumedCapacity consumed) {
    if (consumed != null && consumed.capacityUnits() != null) {
      units.accept(consumed.capacityUnits());
    }
  }

  private String name(Table table) {
    return switch (table) {
      case STATE -> options.stateTable();
      case RECEIPTS -> options.receiptsTable();
    };
  }
}
