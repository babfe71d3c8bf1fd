package dev.tine.local.internal.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.tine.emulators.internal.AwsJson;
import dev.tine.emulators.internal.Emulator;
import dev.tine.internal.Limits;
import dev.tine.local.internal.runtime.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(180)
class PollersTest {
  private static Emulator dynamoDb;
  private static Emulator kinesis;
  private static QueueServer sqs;

  private final String stream = "s" + UUID.randomUUID();
  private final UUID send = UUID.randomUUID();
  private final ScriptedFunction ingest = new ScriptedFunction();
  private Sources sources;

  @BeforeAll
  static void startEmulators() throws IOException {
    dynamoDb = Emulator.dynamoDb();
    kinesis = Emulator.kinesis(null);
    sqs = new QueueServer(null);
  }

  @AfterAll
  static void stopEmulators() {
    dynamoDb.close();
    kinesis.close();
    sqs.close();
  }

  @BeforeEach
  void create() throws IOException {
    sources = sources(sqs);
  }

  @AfterEach
  void stop() {
    sources.close();
  }

  private Sources sources(QueueServer queues) throws IOException {
    Sources created =
        new Sources(
            List.of(stream),
            kinesis.endpoint(),
            queues.endpoint(),
            new Checkpoints(dynamoDb.endpoint(), "test"),
            ingest,
            notice -> {});
    created.create(1);
    return created;
  }

  private void put(Via via, int first, String... records) throws IOException {
    sources.producer(stream, via, send).put(first, List.of(records));
  }

  private void awaitCommitted(int records) throws InterruptedException {
    while (sources.deliveries().committed(send) < records) {
      Thread.sleep(20);
    }
  }

  @Test
  void aBatchThatTheFunctionRefusesComesBackUnchangedWhateverHasArrivedSince() throws Exception {
    ShardPoller poller = sources.manualPoller(stream);
    put(Via.KINESIS, 0, "a", "b");
    ingest.answer = records -> ScriptedFunction.ERROR;
    poller.deliver();
    put(Via.KINESIS, 2, "c");
    poller.deliver();
    ingest.answer = records -> ScriptedFunction.SUCCESS;
    poller.deliver();
    poller.deliver();

    assertThat(ingest.texts())
        .map(batch -> String.join("", batch))
        .containsExactly("ab", "ab", "ab", "c");
    assertThat(sources.deliveries().committed(send)).isEqualTo(3);
  }

  @Test
  void aShardIsCutAfreshAfterACrashAndSplitAtAReportedRecord() throws Exception {
    ShardPoller poller = sources.manualPoller(stream);
    put(Via.KINESIS, 0, "a", "b");
    ingest.answer = records -> Result.lost("Runtime.ExitError", "Killed.");
    poller.deliver();
    put(Via.KINESIS, 2, "c");
    ingest.answer = records -> ScriptedFunction.failing("not in this batch");
    poller.deliver();
    ingest.answer = all -> ScriptedFunction.failing(all.at("/1/kinesis/sequenceNumber").asText());
    poller.deliver();
    ingest.answer = records -> ScriptedFunction.SUCCESS;
    poller.deliver();

    assertThat(poller.deliver()).isEmpty();
    assertThat(ingest.texts())
        .map(batch -> String.join("", batch))
        .containsExactly("ab", "abc", "abc", "bc");
  }

  @Test
  void aRestartedStackDeliversOnlyWhatWasNotAcknowledgedAndReportsAll() throws Exception {
    put(Via.KINESIS, 0, "a", "b", "c");
    ingest.answer = all -> ScriptedFunction.failing(all.at("/2/kinesis/sequenceNumber").asText());
    sources.manualPoller(stream).deliver();
    ingest.answer = records -> ScriptedFunction.SUCCESS;

    try (Sources restarted = sources(sqs)) {
      restarted.manualPoller(stream).deliver();

      assertThat(ingest.texts()).containsExactly(List.of("a", "b", "c"), List.of("c"));
      assertThat(restarted.deliveries().committed(send)).isEqualTo(3);
    }
  }

  @Test
  void aSplitShardIsDrainedBeforeItsChildren() throws Exception {
    put(Via.KINESIS, 0, "parent");
    sources.splitShard(stream);
    put(Via.KINESIS, 1, "child");
    ingest.answer =
        all -> ingest.batches.size() < 3 ? ScriptedFunction.ERROR : ScriptedFunction.SUCCESS;

    sources.poll(1);
    awaitCommitted(2);

    assertThat(ingest.texts())
        .map(batch -> batch.get(0))
        .containsExactly("parent", "parent", "parent", "child");
  }

  @Test
  void aResumedSendPutsOnlyWhatTheStreamLacks() throws Exception {
    put(Via.KINESIS, 0, "a", "b");
    Producer again = sources.producer(stream, Via.KINESIS, send);
    again.resume();
    again.put(0, List.of("a", "b", "c"));

    sources.manualPoller(stream).deliver();

    assertThat(ingest.texts()).containsExactly(List.of("a", "b", "c"));
  }

  @ParameterizedTest
  @EnumSource(names = {"KINESIS", "SQS"})
  void theLargestRecordsAreCutIntoEventsThatLambdaWouldTake(Via via) throws Exception {
    for (int i = 0; i < 7; i++) {
      put(via, i, "x".repeat(Limits.RECORD_BYTES - 256));
    }

    sources.poll(1);
    awaitCommitted(7);

    assertThat(ingest.batches).hasSizeGreaterThan(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"SQS", "SQS_FIFO"})
  void onlyAReportedMessageComesBack(Via via) throws Exception {
    put(via, 0, "a", "b");
    String second = new Tag(send.toString(), 1).text();
    ingest.answer =
        all ->
            ingest.batches.size() == 1
                ? ScriptedFunction.failing(second)
                : ScriptedFunction.SUCCESS;

    sources.poll(1);
    awaitCommitted(2);

    assertThat(ingest.texts()).hasSize(2).last().isEqualTo(List.of("b"));
  }

  @Test
  void aFifoBacklogGoesOnAtOnceThoughAnotherThreadFoundItsGroupInFlight() throws Exception {
    AwsJson client = new AwsJson(AwsJson.Service.SQS, sqs.endpoint());
    QueuePoller poller =
        new QueuePoller(client, new Source(stream, Via.SQS_FIFO), ingest, sources.deliveries());
    put(Via.SQS_FIFO, 0, "a");
    ingest.answer =
        records -> {
          assertThatCode(poller::step).doesNotThrowAnyException();
          return ScriptedFunction.SUCCESS;
        };
    poller.step();
    ingest.answer = records -> ScriptedFunction.SUCCESS;
    put(Via.SQS_FIFO, 1, "b");

    poller.step();

    assertThat(ingest.texts()).containsExactly(List.of("a"), List.of("b"));
  }

  @Test
  void aSourceThatKeepsFailingSaysWhyAndLosesNothing() throws Exception {
    ingest.answer = records -> ScriptedFunction.ERROR;
    put(Via.KINESIS, 0, "a");
    Source source = new Source(stream, Via.KINESIS);
    sources.poll(1);
    while (sources.deliveries().obstacle(source).isEmpty()) {
      Thread.sleep(20);
    }
    assertThat(sources.deliveries().obstacle(source)).contains("Bad deploy.");

    ingest.answer = records -> ScriptedFunction.SUCCESS;
    awaitCommitted(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"SQS", "SQS_FIFO"})
  void queuedMessagesKeepTheirIdsAndOrderOverARestart(Via via, @TempDir Path data)
      throws Exception {
    Source queue = new Source(stream, via);
    List<String> ids = new ArrayList<>();
    try (QueueServer before = new QueueServer(data)) {
      sources(before).close();
      AwsJson client = new AwsJson(AwsJson.Service.SQS, before.endpoint());
      for (int i = 0; i < 10; i++) {
        Map<String, String> message =
            new HashMap<>(Map.of("QueueUrl", queue.queueUrl(client), "MessageBody", "m" + i));
        if (via == Via.SQS_FIFO) {
          message.putAll(Map.of("MessageGroupId", "g", "MessageDeduplicationId", "d" + i));
        }
        ids.add(client.call("SendMessage", message).path("MessageId").asText());
      }
    }

    try (QueueServer after = new QueueServer(data);
        Sources restarted = sources(after)) {
      AwsJson client = new AwsJson(AwsJson.Service.SQS, after.endpoint());
      QueuePoller poller = new QueuePoller(client, queue, ingest, restarted.deliveries());
      // ElasticMQ answers before it has read its messages back.
      while (ingest.batches.isEmpty()) {
        Thread.sleep(poller.step().toMillis());
      }
    }

    assertThat(ingest.batches.get(0).findValuesAsText("messageId")).isEqualTo(ids);
  }
}
