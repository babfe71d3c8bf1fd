package dev.tine.e2e;

import static dev.tine.e2e.RunningStack.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.kafka.internal.ProbeFunction;
import dev.tine.kafka.internal.ProbeSettings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Meters from a file on a real broker, fed by Kafka's own producer. */
@Tag("slow")
@OwnStack
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KafkaIT {
  /** Every record has this timestamp, so that none can be told from another by it. */
  private static final long THEN = Instant.parse("2026-03-02T09:00:00Z").toEpochMilli();

  private static RunningStack stack;

  @BeforeAll
  static void start(@TempDir Path data) throws IOException {
    stack =
        new RunningStack(
            Tine.CHECKOUT.resolve("examples/meters"), "--data", data.toString(), "--kafka");
  }

  @AfterAll
  static void stop() {
    stack.close();
  }

  @Test
  @Order(1)
  void bothModesCountAndATombstoneDoesNotAlsoInAPartitionThatIsAdded() throws Exception {
    try (Admin admin = Admin.create(settings())) {
      admin.createPartitions(Map.of("events", NewPartitions.increaseTo(4))).all().get();
    }
    try (KafkaProducer<String, String> producer = producer(Map.of("compression.type", "zstd"))) {
      producer.send(structured(0, "both", "1")).get();
      producer.send(new ProducerRecord<>("events", 0, THEN, "both", null, List.of())).get();
      producer.send(binary(1, "both", "1")).get();
      producer.send(binary(3, "both", "2")).get();
    }

    awaitCaughtUp();
    assertThat(stack.tine("events", "both").success()).hasLineCount(2);
    assertThat(status().get("deadLetters").asLong()).isZero();
  }

  @Test
  @Order(2)
  void anOpenTransactionHoldsACloseAndAnAbortedOneNeverCounts() throws Exception {
    try (KafkaProducer<String, String> producer = producer(Map.of("transactional.id", "test"))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(structured(2, "tx", "kept")).get();
      producer.commitTransaction();
      producer.beginTransaction();
      producer.send(structured(2, "tx", "aborted")).get();

      assertThat(stack.tine("close", "--before", "2026-03-01T00:00:00Z", "--dry-run").toString())
          .contains("Records wait in kafka:", "partition 2");
      producer.abortTransaction();
    }

    awaitCaughtUp();
    assertThat(stack.tine("events", "tx").success()).hasLineCount(1).contains("kept");
    assertThat(stack.tine("close", "--before", "2026-03-01T00:00:00Z", "--dry-run").toString())
        .doesNotContain("kafka:");
  }

  @Test
  @Order(3)
  void sendReturnsOnceAllIsCommitted() throws IOException {
    long before = status().get("records").asLong();
    stack.send("customers", "kafka", List.of("{\"id\":\"a\"}", "{\"id\":\"b\",\"anchorDay\":9}"));

    assertThat(status().get("records").asLong()).isEqualTo(before + 2);
  }

  @Test
  @Order(4)
  void theDeployedProbeMeasuresTheAgeOfWhatAGroupHasNotRead() throws IOException {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    ByteArrayOutputStream reply = new ByteArrayOutputStream();
    new ProbeFunction(Map.of(ProbeSettings.BROKERS, address()), new PrintStream(log, true, UTF_8))
        .handle(
            new ByteArrayInputStream("{\"topic\":\"events\",\"group\":\"idle\"}".getBytes(UTF_8)),
            reply);

    assertThat(json(reply.toString(UTF_8)).get("partitions")).hasSize(4);
    JsonNode line = json(log.toString(UTF_8));
    assertThat(line.get("KafkaLag").asLong())
        .isEqualTo((line.at("/_aws/Timestamp").asLong() - THEN) / 1000);
  }

  @Test
  @Order(5)
  void aTopicThatIsMadeAgainStopsUntilItsVersionIsRaised() throws Exception {
    try (Admin admin = Admin.create(settings())) {
      admin.deleteTopics(List.of("events")).all().get();
      admin.createTopics(List.of(new NewTopic("events", 1, (short) 1))).all().get();
    }
    try (KafkaProducer<String, String> producer = producer(Map.of())) {
      for (int id = 0; id < 5; id++) {
        producer.send(structured(0, "again", "again " + id)).get();
      }
    }
    await(KafkaIT::status, status -> status.path("held").toString().contains("made again"));
    assertThat(stack.tine("events", "again").success()).doesNotContain("again 4");
    assertThat(status().get("held").toString()).contains("its id was");
    assertThat(status().get("topics").findValuesAsText("behind"))
        .containsExactlyInAnyOrder("0", "5");

    stack.restartWith("--topic-version", "events=2");

    awaitCaughtUp();
    assertThat(stack.tine("events", "again").success()).hasLineCount(5);
    assertThat(status().get("held")).isEmpty();
  }

  private static void awaitCaughtUp() throws Exception {
    await(
        KafkaIT::status,
        status -> status.get("topics").findValuesAsText("behind").equals(List.of("0", "0")));
  }

  private static <T> void await(Callable<T> look, Predicate<T> condition) throws Exception {
    Instant deadline = Instant.now().plus(Tine.PATIENCE);
    for (T seen = look.call(); !condition.test(seen); seen = look.call()) {
      assertThat(Instant.now()).as("%s", seen).isBefore(deadline);
      Thread.sleep(500);
    }
  }

  private static JsonNode status() {
    return json(stack.get("/status"));
  }

  private static ProducerRecord<String, String> structured(
      int partition, String subject, String id) {
    String event =
        """
        {"specversion":"1.0","id":"%s","source":"test","type":"prompt","subject":"%s",\
        "time":"2026-03-02T09:00:00Z","data":{"tokens":5,"user":"ana"}}"""
            .formatted(id, subject);
    return record(
        partition, subject, event, Map.of("content-type", "application/cloudevents+json"));
  }

  private static ProducerRecord<String, String> binary(int partition, String subject, String id) {
    return record(
        partition,
        subject,
        "{\"tokens\":5,\"user\":\"ana\"}",
        Map.of(
            "content-type", "application/json",
            "ce_specversion", "1.0",
            "ce_id", id,
            "ce_source", "test",
            "ce_type", "prompt",
            "ce_subject", subject,
            "ce_time", "2026-03-02T09:00:00Z"));
  }

  private static ProducerRecord<String, String> record(
      int partition, String key, String value, Map<String, String> headers) {
    ProducerRecord<String, String> record =
        new ProducerRecord<>("events", partition, THEN, key, value);
    headers.forEach((name, text) -> record.headers().add(name, text.getBytes(UTF_8)));
    return record;
  }

  private static KafkaProducer<String, String> producer(Map<String, Object> more) {
    Map<String, Object> settings = settings();
    settings.putAll(more);
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  private static Map<String, Object> settings() {
    return new HashMap<>(Map.of("bootstrap.servers", address(), "enable.metrics.push", false));
  }

  private static String address() {
    return json(stack.get("/local/kafka")).get("address").asText();
  }
}
