package dev.tine.local.internal.sources;

import dev.tine.emulators.internal.AwsJson;
import dev.tine.emulators.internal.Tables;
import dev.tine.internal.store.Table;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;

/**
 * How far a topology has acknowledged each shard, which on AWS its event source mapping keeps. They
 * are in a table beside the state, so they are kept or lost together with it.
 */
public final class Checkpoints {
  private static final String TABLE = "tine-checkpoints";

  private final AwsJson dynamoDb;
  private final String topology;

  public Checkpoints(URI endpoint, String topology) {
    Tables.createOne(endpoint, TABLE);
    this.dynamoDb = new AwsJson(AwsJson.Service.DYNAMODB, endpoint);
    this.topology = topology;
  }

  /** The last sequence number that was acknowledged, or -1. */
  BigInteger of(Shard shard) throws IOException {
    return new BigInteger(
        dynamoDb
            .call("GetItem", Map.of("TableName", TABLE, "Key", key(shard), "ConsistentRead", true))
            .at("/Item/sequence/S")
            .asText("-1"));
  }

  void save(Shard shard, String sequence) throws IOException {
    Map<String, Object> item = new HashMap<>(key(shard));
    item.put("sequence", Map.of("S", sequence));
    dynamoDb.call("PutItem", Map.of("TableName", TABLE, "Item", item));
  }

  private Map<String, Object> key(Shard shard) {
    return Map.of(
        Table.PARTITION_KEY, Map.of("S", topology),
        Table.SORT_KEY, Map.of("S", shard.stream() + "/" + shard.id()));
  }
}
