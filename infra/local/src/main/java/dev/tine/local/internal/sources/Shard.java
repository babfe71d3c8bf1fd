package dev.tine.local.internal.sources;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.emulators.internal.AwsJson;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A shard as it was when it was listed.
 *
 * @param middle the hash key that splits it in half
 */
record Shard(String stream, String id, List<String> parents, boolean closed, BigInteger middle) {
  static List<Shard> list(AwsJson kinesis, String stream) throws IOException {
    List<Shard> shards = new ArrayList<>();
    for (JsonNode shard : kinesis.call("ListShards", Map.of("StreamName", stream)).path("Shards")) {
      BigInteger first = new BigInteger(shard.at("/HashKeyRange/StartingHashKey").asText());
      BigInteger last = new BigInteger(shard.at("/HashKeyRange/EndingHashKey").asText());
      shards.add(
          new Shard(
              stream,
              shard.path("ShardId").asText(),
              List.of(
                  shard.path("ParentShardId").asText(),
                  shard.path("AdjacentParentShardId").asText()),
              shard.path("SequenceNumberRange").hasNonNull("EndingSequenceNumber"),
              first.add(last).shiftRight(1)));
    }
    return shards;
  }

  /**
   * The records after a sequence number, or from the oldest for null. It takes a new iterator each
   * time, because the one that kinesalite returns with an empty page can pass a record being put.
   */
  JsonNode read(AwsJson kinesis, @Nullable String after, int limit) throws IOException {
    Map<String, String> position = new HashMap<>(Map.of("StreamName", stream, "ShardId", id));
    position.put("ShardIteratorType", after == null ? "TRIM_HORIZON" : "AFTER_SEQUENCE_NUMBER");
    if (after != null) {
      position.put("StartingSequenceNumber", after);
    }
    String iterator = kinesis.call("GetShardIterator", position).path("ShardIterator").asText();
    return kinesis
        .call("GetRecords", Map.of("ShardIterator", iterator, "Limit", limit))
        .path("Records");
  }
}
