package dev.tine.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.local.internal.http.Wire;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;

/** Events as Lambda's mappings hand them to ingest, delivered through the Invoke API. */
final class RawEvents {
  static final String INGEST = "/2015-03-31/functions/ingest/invocations";
  private static final String ARN = "arn:aws:%s:us-east-1:000000000000:%s";

  private final RunningStack stack;
  private final String stream;
  private final String shard =
      "shardId-%012d".formatted(new Random().nextLong(1_000, 1_000_000_000_000L));
  private final long arrival;

  /** Events for one of the topology's streams, with a shard of their own. */
  RawEvents(RunningStack stack, String stream) {
    this(stack, stream, Instant.now());
  }

  RawEvents(RunningStack stack, String stream, Instant arrival) {
    this.arrival = arrival.getEpochSecond();
    this.stack = stack;
    this.stream = stream;
  }

  /** A Kinesis record on this shard. */
  Map<String, Object> record(Number sequence, byte[] data) {
    return Map.of(
        "eventSource",
        "aws:kinesis",
        "eventID",
        shard + ":" + sequence,
        "eventSourceARN",
        ARN.formatted("kinesis", "stream/" + stream),
        "kinesis",
        Map.of(
            "partitionKey",
            "any",
            "sequenceNumber",
            sequence.toString(),
            "approximateArrivalTimestamp",
            arrival,
            "data",
            data));
  }

  Map<String, Object> record(Number sequence, String text) {
    return record(sequence, text.getBytes(UTF_8));
  }

  /** Records of one text, with the sequence numbers from {@code first} to {@code last}. */
  List<Map<String, Object>> records(int first, int last, String text) {
    return IntStream.rangeClosed(first, last).mapToObj(n -> record(n, text)).toList();
  }

  Map<String, Object> message(UUID id, String body) {
    return Map.of(
        "eventSource",
        "aws:sqs",
        "eventSourceARN",
        ARN.formatted("sqs", stream),
        "messageId",
        id,
        "body",
        body,
        "attributes",
        Map.of("SentTimestamp", arrival + "000"));
  }

  HttpResponse<String> offer(List<Map<String, Object>> records) {
    return stack.post(INGEST, Wire.JSON.valueToTree(Map.of("Records", records)).toString());
  }

  /** Delivers a batch, which ingest must acknowledge whole. */
  void deliver(List<Map<String, Object>> records) {
    HttpResponse<String> reply = offer(records);
    assertThat(reply.headers().firstValue("X-Amz-Function-Error")).as(reply.body()).isEmpty();
    assertThat(RunningStack.json(reply).path("batchItemFailures")).isEmpty();
  }
}
