package dev.tine.local.internal.sources;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.definition.internal.Polling;
import dev.tine.emulators.internal.AwsJson;
import dev.tine.local.internal.http.Wire;
import dev.tine.local.internal.runtime.Invoker;
import dev.tine.local.internal.runtime.Result;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Delivers a queue's messages in batches, and deletes those that ingest acknowledges. The others
 * come back after a moment, where Lambda would wait out the visibility timeout.
 */
final class QueuePoller {
  /** The most messages that one request to SQS may name. */
  static final int PER_REQUEST = 10;

  private final AwsJson sqs;
  private final Source source;
  private final String url;
  private final Invoker ingest;
  private final Deliveries deliveries;
  private final Deliveries.Streak streak;

  private final IdlePause idle = new IdlePause();

  /** When the queue is next read, by {@link System#nanoTime}. Null while it has messages. */
  private @Nullable Long nextRead;

  QueuePoller(AwsJson sqs, Source source, Invoker ingest, Deliveries deliveries)
      throws IOException {
    this.sqs = sqs;
    this.source = source;
    this.url = source.queueUrl(sqs);
    this.ingest = ingest;
    this.deliveries = deliveries;
    this.streak = deliveries.streak(source, "The queue " + source.name());
  }

  /** Delivers one batch. Several threads may do so at once. */
  Duration step() throws IOException, InterruptedException {
    Duration wait = claimRead();
    if (!wait.isZero()) {
      return wait;
    }
    Batch batch = new Batch();
    List<JsonNode> delivered = new ArrayList<>();
    List<JsonNode> leftOver = new ArrayList<>();
    gather(batch, delivered, leftOver);
    if (delivered.isEmpty()) {
      foundEmpty();
      return Duration.ZERO;
    }
    foundMessages();
    Result result = ingest.invoke(batch.finish());
    Set<String> failures =
        result.failures(delivered.stream().map(QueuePoller::id).collect(Collectors.toSet()));
    Map<Boolean, List<JsonNode>> failed =
        delivered.stream().collect(Collectors.partitioningBy(m -> failures.contains(id(m))));
    List<JsonNode> done = failed.getOrDefault(false, List.of());
    forEach("DeleteMessageBatch", done, Map.of());
    done.forEach(message -> deliveries.acknowledged(id(message)));
    Duration rest = streak.after(result);
    leftOver.addAll(0, failed.getOrDefault(true, List.of()));
    // All get the same delay, so they return as one batch and the failure limit still applies.
    forEach("ChangeMessageVisibilityBatch", leftOver, Map.of("VisibilityTimeout", 1));
    // A FIFO queue has looked empty to the other threads while this group was in flight.
    foundMessages();
    return rest;
  }

  /**
   * Zero if this thread is to read now, or else how long it rests. All threads read a busy queue,
   * and they share one read of an empty one. Long polling is not used, because it keeps ElasticMQ
   * busy while a FIFO group is in flight.
   */
  private synchronized Duration claimRead() {
    if (nextRead == null) {
      return Duration.ZERO;
    }
    long left = nextRead - System.nanoTime();
    if (left > 0) {
      return Duration.ofNanos(left).plusMillis(1);
    }
    nextRead = System.nanoTime() + idle.next().toNanos();
    return Duration.ZERO;
  }

  private synchronized void foundEmpty() {
    if (nextRead == null) {
      nextRead = System.nanoTime() + idle.next().toNanos();
    }
  }

  private synchronized void foundMessages() {
    idle.reset();
    nextRead = null;
  }

  private void gather(Batch batch, List<JsonNode> delivered, List<JsonNode> leftOver)
      throws IOException {
    Polling polling = source.via() == Via.SQS_FIFO ? Polling.SQS_FIFO : Polling.SQS;
    JsonNode messages = receive();
    Instant windowEnd = Instant.now().plus(polling.window());
    while (!messages.isEmpty()) {
      for (JsonNode message : messages) {
        (leftOver.isEmpty() && batch.add(eventRecord(message)) ? delivered : leftOver).add(message);
      }
      if (!leftOver.isEmpty()
          || delivered.size() + PER_REQUEST > polling.batchSize()
          || !Instant.now().isBefore(windowEnd)) {
        return;
      }
      messages = receive();
    }
  }

  private JsonNode receive() throws IOException {
    return sqs.call(
            "ReceiveMessage",
            Map.ofEntries(
                Map.entry("QueueUrl", url),
                Map.entry("MaxNumberOfMessages", PER_REQUEST),
                Map.entry("WaitTimeSeconds", 0),
                Map.entry("AttributeNames", List.of("All")),
                Map.entry("MessageAttributeNames", List.of("All"))))
        .path("Messages");
  }

  /** A message for which the action fails is delivered again, which is safe. */
  private void forEach(String action, List<JsonNode> messages, Map<String, Object> settings)
      throws IOException {
    for (int from = 0; from < messages.size(); from += PER_REQUEST) {
      List<Map<String, Object>> entries = new ArrayList<>();
      for (int i = from; i < Math.min(from + PER_REQUEST, messages.size()); i++) {
        Map<String, Object> entry = new HashMap<>(settings);
        entry.put("Id", "m" + i);
        entry.put("ReceiptHandle", messages.get(i).path("ReceiptHandle").asText());
        entries.add(entry);
      }
      sqs.call(action, Map.of("QueueUrl", url, "Entries", entries));
    }
  }

  /**
   * A tagged message has its tag for an id. SQS cannot say whether a send that was cut short
   * arrived, so the sender puts it again, and ingest sees that as one more delivery of the first.
   */
  private static String id(JsonNode message) {
    return message
        .path("MessageAttributes")
        .path(Tag.ATTRIBUTE)
        .path("StringValue")
        .asText(message.path("MessageId").asText());
  }

  private ObjectNode eventRecord(JsonNode message) {
    ObjectNode event =
        Wire.JSON
            .createObjectNode()
            .put("messageId", id(message))
            .put("receiptHandle", message.path("ReceiptHandle").asText())
            .put("body", message.path("Body").asText())
            .put("md5OfBody", message.path("MD5OfBody").asText())
            .put("eventSource", "aws:sqs")
            .put("eventSourceARN", source.arn())
            .put("awsRegion", AwsJson.REGION);
    event.set("attributes", message.path("Attributes"));
    event.putObject("messageAttributes");
    return event;
  }
}
