package dev.tine.local.internal.sources;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.definition.internal.Polling;
import dev.tine.emulators.internal.AwsJson;
import dev.tine.local.internal.http.Wire;
import dev.tine.local.internal.runtime.Invoker;
import dev.tine.local.internal.runtime.Result;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Delivers a shard one batch at a time, in order. Lambda may retry the very same batch or cut
 * another, so this does whichever is harder on the function. After a function error it sends the
 * same batch, which later records cannot heal. After a crash it reads again from its checkpoint, so
 * the retry may be cut differently; after a partial failure, from the first record reported.
 *
 * <p>A restarted stack goes on from the saved checkpoint, as an event source mapping does.
 */
public final class ShardPoller {
  private final IdlePause idle = new IdlePause();
  private final AwsJson kinesis;
  private final Source source;
  private final Invoker ingest;
  private final Deliveries deliveries;
  private final Checkpoints checkpoints;
  private final Deliveries.Streak streak;
  private volatile Shard shard;
  private volatile boolean finished;
  private boolean caughtUp;
  private @Nullable String checkpoint;
  private @Nullable Cut refused;

  /** The emulators limit a page by count alone, so this follows the size of recent records. */
  private int pageSize = 100;

  ShardPoller(
      AwsJson kinesis,
      Shard shard,
      Invoker ingest,
      Deliveries deliveries,
      Checkpoints checkpoints) {
    this.checkpoints = checkpoints;
    this.kinesis = kinesis;
    this.shard = shard;
    this.source = new Source(shard.stream(), Via.KINESIS);
    this.ingest = ingest;
    this.deliveries = deliveries;
    this.streak = deliveries.streak(source, shard.stream() + "/" + shard.id());
  }

  /** Delivers the records that are waiting, once. Empty if there are none. */
  public Optional<Result> deliver() throws IOException, InterruptedException {
    if (!caughtUp) {
      catchUp();
      caughtUp = true;
    }
    // A shard is finished only if it was known to be closed before the read that found nothing.
    Shard listed = shard;
    Cut cut = refused != null ? refused : cut(listed);
    Map<String, String> keysBySequence = cut.keysBySequence();
    if (keysBySequence.isEmpty()) {
      finished = listed.closed();
      return Optional.empty();
    }
    idle.reset();
    Result result = ingest.invoke(cut.event());
    refused = result.kind() == Result.Kind.FAILED ? cut : null;
    Set<String> failures = result.failures(keysBySequence.keySet());
    List<String> done =
        keysBySequence.keySet().stream().takeWhile(s -> !failures.contains(s)).toList();
    if (!done.isEmpty()) {
      String last = done.get(done.size() - 1);
      checkpoints.save(listed, last);
      checkpoint = last;
      done.stream().map(keysBySequence::get).forEach(deliveries::acknowledged);
    }
    return Optional.of(result);
  }

  /** An event, and the partition key of each of its records. */
  @SuppressWarnings("ArrayRecordComponent") // No cut is ever compared with another.
  private record Cut(byte[] event, Map<String, String> keysBySequence) {}

  private Cut cut(Shard listed) throws IOException {
    Batch batch = new Batch();
    Map<String, String> keysBySequence = new LinkedHashMap<>();
    for (JsonNode record : listed.read(kinesis, checkpoint, pageSize)) {
      if (!batch.add(eventRecord(record))) {
        break;
      }
      keysBySequence.put(
          record.path("SequenceNumber").asText(), record.path("PartitionKey").asText());
    }
    if (!keysBySequence.isEmpty()) {
      pageSize = (int) Math.max(1, Math.min(batch.capacity(), Polling.KINESIS.batchSize()));
    }
    return new Cut(batch.finish(), keysBySequence);
  }

  /** Reads up to the saved checkpoint, because a resumed send waits to hear of those records. */
  private void catchUp() throws IOException {
    BigInteger saved = checkpoints.of(shard);
    JsonNode page;
    do {
      page = shard.read(kinesis, checkpoint, pageSize);
      for (JsonNode record : page) {
        String sequence = record.path("SequenceNumber").asText();
        if (new BigInteger(sequence).compareTo(saved) > 0) {
          return;
        }
        checkpoint = sequence;
        deliveries.acknowledged(record.path("PartitionKey").asText());
      }
    } while (!page.isEmpty());
  }

  @Nullable Duration step() throws IOException, InterruptedException {
    Duration rest = deliver().map(streak::after).orElseGet(idle::next);
    return finished ? null : rest;
  }

  void update(Shard listed) {
    shard = listed;
  }

  boolean isFinished() {
    return finished;
  }

  private ObjectNode eventRecord(JsonNode record) {
    String sequence = record.path("SequenceNumber").asText();
    ObjectNode event =
        Wire.JSON
            .createObjectNode()
            .put("eventSource", "aws:kinesis")
            .put("eventVersion", "1.0")
            .put("eventID", shard.id() + ":" + sequence)
            .put("eventName", "aws:kinesis:record")
            .put("awsRegion", AwsJson.REGION)
            .put("eventSourceARN", source.arn());
    event
        .putObject("kinesis")
        .put("kinesisSchemaVersion", "1.0")
        .put("partitionKey", record.path("PartitionKey").asText())
        .put("sequenceNumber", sequence)
        .put("data", record.path("Data").asText())
        .set("approximateArrivalTimestamp", record.path("ApproximateArrivalTimestamp"));
    return event;
  }
}
