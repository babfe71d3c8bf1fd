package dev.tine.ingest.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.json.Json;
import dev.tine.internal.store.Bytes;
import dev.tine.lambda.internal.JsonCursor;
import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceBatchTest {
  private static final String STREAM = "arn:aws:kinesis:us-east-1:000000000000:stream/s";
  private static final String QUEUE = "arn:aws:sqs:us-east-1:000000000000:q";

  @Test
  void anyBatchOfAShardGivesEveryRecordOnceAtRisingPositions() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      List<Map<String, Object>> records = new ArrayList<>();
      List<Message> expected = new ArrayList<>();
      BigInteger sequence = BigInteger.TEN.pow(1 + random.nextInt(128)).subtract(BigInteger.TWO);
      for (int left = 1 + random.nextInt(5); left > 0; left--) {
        sequence = sequence.add(BigInteger.valueOf(1 + random.nextInt(3)));
        List<Bytes> parts =
            random.ints(1 + random.nextInt(3)).mapToObj(n -> Bytes.of("" + n)).toList();
        boolean packed = random.nextBoolean();
        for (Bytes data : packed ? List.of(new Bytes(KplAggregateTest.aggregate(parts))) : parts) {
          records.add(shuffled(kinesis(sequence.toString(), data.array()), random));
        }
        for (int i = 0; i < parts.size(); i++) {
          expected.add(
              new Message(
                  new Identity.InLog(STREAM, "shardId-000000000006", "" + sequence, i),
                  1_798_000_000_123L,
                  parts.get(i)));
        }
      }

      assertThat(read(records).messages()).as("seed %d", seed).isEqualTo(expected);
    }
  }

  @Test
  void aConsumerOfAStreamHasTheStreamsOffsets() {
    Map<String, Object> record = kinesis("1", new byte[0]);
    record.put("eventSourceARN", STREAM + "/consumer/billing:1798000000");

    assertThat(read(List.of(record)).messages().get(0).identity())
        .isEqualTo(new Identity.InLog(STREAM, "shardId-000000000006", "1", 0));
  }

  @Test
  void aShardGoesOnFromTheRecordThatHoldsTheFirstMessageNotDone() {
    byte[] pair = KplAggregateTest.aggregate(List.of(Bytes.of("a"), Bytes.of("b")));
    SourceBatch batch = read(List.of(kinesis("7", pair), kinesis("8", pair), kinesis("9", pair)));

    assertThat(batch.response(3)).isEqualTo(failures("8"));
    assertThat(batch.response(4)).isEqualTo(failures("9"));
    assertThat(batch.response(6)).isEqualTo(failures());
  }

  @Test
  void aQueueGetsBackEveryMessageNotDoneOnce() {
    SourceBatch batch = read(List.of(sqs("a"), sqs("b"), sqs("c"), sqs("b")));

    assertThat(batch.response(1)).isEqualTo(failures("b", "c"));
    assertThat(batch.response(4)).isEqualTo(failures());
  }

  @Test
  void aQueuesMessageArrivedWhenItWasSent() {
    Map<String, Object> bare = sqs("b");
    bare.remove("attributes");

    assertThat(read(List.of(sqs("a"), bare)).messages())
        .extracting(Message::identity, Message::arrived, Message::data)
        .containsExactly(
            tuple(
                new Identity.InQueue(QUEUE, "a", 1_798_000_000_123L, Duration.ofDays(15)),
                1_798_000_000_123L,
                Bytes.of("é")),
            tuple(new Identity.InQueue(QUEUE, "b", 0, Duration.ofDays(15)), 42L, Bytes.of("é")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"eventSource", "eventSourceARN", "eventID", "kinesis"})
  void aShardsRecordThatLacksAFieldFailsTheEvent(String field) {
    Map<String, Object> record = kinesis("2", new byte[0]);
    record.remove(field);

    assertThatThrownBy(() -> read(List.of(kinesis("1", new byte[0]), record)))
        .hasMessageStartingWith("Record 2 of the event has");
  }

  @ParameterizedTest
  @ValueSource(strings = {"messageId", "body"})
  void aQueuesMessageThatLacksAFieldFailsTheEvent(String field) {
    Map<String, Object> record = sqs("a");
    record.put(field, null);

    assertThatThrownBy(() -> read(List.of(record))).hasMessageContaining("has no " + field);
  }

  @Test
  void aSequenceNumberHasUpTo129Digits() {
    assertThat(read(List.of(kinesis("9".repeat(129), new byte[0]))).messages()).hasSize(1);
    assertThatThrownBy(() -> read(List.of(kinesis("9".repeat(130), new byte[0]))))
        .hasMessageContaining("more than 129 digits");
  }

  @Test
  void recordsOfTwoSourcesFailTheEvent() {
    assertThatThrownBy(() -> read(List.of(kinesis("1", new byte[0]), sqs("a"))))
        .hasMessageContainingAll(STREAM, QUEUE);
  }

  private static String failures(String... ids) {
    return Arrays.stream(ids)
        .map(id -> "{\"itemIdentifier\":\"" + id + "\"}")
        .collect(Collectors.joining(",", "{\"batchItemFailures\":[", "]}"));
  }

  private static Map<String, Object> kinesis(String sequence, byte[] data) {
    Map<String, Object> record = new LinkedHashMap<>();
    record.put("eventSource", "aws:kinesis");
    record.put("eventSourceARN", STREAM);
    record.put("eventID", "shardId-000000000006:" + sequence);
    record.put(
        "kinesis",
        Map.of(
            "sequenceNumber",
            sequence,
            "data",
            data,
            "approximateArrivalTimestamp",
            1798000000.123));
    return record;
  }

  private static Map<String, Object> sqs(String id) {
    Map<String, Object> record = new LinkedHashMap<>();
    record.putAll(Map.of("eventSource", "aws:sqs", "eventSourceARN", QUEUE));
    record.putAll(Map.of("messageId", id, "body", "é"));
    record.put("attributes", Map.of("SentTimestamp", "1798000000123", "SenderId", "x"));
    return record;
  }

  private static Map<String, Object> shuffled(Map<String, Object> record, Random random) {
    List<String> fields = new ArrayList<>(record.keySet());
    Collections.shuffle(fields, random);
    Map<String, Object> shuffled = new LinkedHashMap<>();
    fields.forEach(field -> shuffled.put(field, record.get(field)));
    return shuffled;
  }

  private static SourceBatch read(List<Map<String, Object>> records) {
    SourceBatch batch = new SourceBatch(42);
    JsonCursor.read(
        "The event",
        new ByteArrayInputStream(Json.write(Map.of("Records", records)).getBytes(UTF_8)),
        (field, in) -> in.elements(() -> batch.read(in)));
    return batch;
  }
}
