package dev.tine.functions.internal;

import static dev.tine.functions.internal.Events.body;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Spelling;
import dev.tine.Topology;
import dev.tine.Windows;
import dev.tine.definition.internal.Variables;
import dev.tine.functions.internal.Events.Gateway;
import dev.tine.internal.Host;
import dev.tine.internal.Limits;
import dev.tine.internal.sim.SoleHost;
import dev.tine.internal.store.Stores;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Lambda's events from Kafka, through the handlers. */
class KafkaTest {
  private static final String MSK = "arn:aws:kafka:us-east-1:000000000000:cluster/main/1b2c-3";
  private static final String BOUND = "sentences=text cluster=" + MSK + " probe=arn:probe";
  private static final long THEN = 1_700_000_000_000L;

  private final Stores stores = Functions.inMemory();
  private final Functions functions = deployed(BOUND);

  @Test
  void eachRecordCountsOnceHoweverPartitionsAreCutAndAdded() {
    functions.ingest(event(record(0, 3, "a"), record(0, 9, "a"), record(1, 3, "b")));
    functions.ingest(event(record(1, 3, "b"), record(1, 4, "b"), record(0, 9, "a")));
    functions.ingest(event(record(2, 0, "c"), record(0, 3, "a"), record(0, 9, "a")));

    assertThat(List.of("a", "b", "c")).extracting(functions::total).containsExactly(2L, 2L, 1L);
  }

  @Test
  void aTombstoneMovesTheOffsetAndIsNoDeadLetter() {
    functions.ingest(event(record(0, 0, "a").without("value"), record(0, 1, "").putNull("value")));

    assertThat(status().at("/sources/0/sequence").asText()).isEqualTo("1");
    assertThat(status().get("deadLetters").asLong()).isZero();
    assertThat(status().get("records").asLong()).isZero();
  }

  @Test
  void aBatchThatIsPartlyCommittedIsAnErrorAndNoReply() {
    FailingStore failing = new FailingStore(contents -> new Functions(contents).total("a0") > 0);
    Functions own = new Functions(failing.stores(), Host.system(), Map.of(Variables.TOPICS, BOUND));
    String tooLarge = Events.words("b", Limits.KEYS_PER_MESSAGE + 1);
    JsonNode event = event(record(0, 0, "a0"), record(0, 1, tooLarge), record(1, 0, "c0"));

    assertThatThrownBy(() -> own.ingest(event)).hasMessageContaining("1 of 3 records");
    failing.comeBack();
    own.ingest(event);

    assertThat(List.of("a0", "c0")).extracting(own::total).containsExactly(1L, 1L);
  }

  @Test
  void aTopicThatWasMadeAgainIsHeldUntilItsVersionIsRaised() {
    functions.ingest(event(record(0, 0, "old"), record(0, 1, "old")));
    JsonNode again = event(record(0, 0, "new"));

    assertThatThrownBy(() -> functions.ingest(again)).hasMessageContaining("made again");
    assertThat(status().at("/held/0/cause").asText()).contains("version to 2");

    Functions raised = deployed(BOUND + " version=2");
    raised.ingest(again);
    raised.ingest(again);
    assertThat(List.of("old", "new")).extracting(raised::total).containsExactly(2L, 1L);
    assertThat(status().get("held")).isEmpty();
  }

  @Test
  void aNewTopicThatIsPastTheOldOffsetIsHeldUntilItIsReadFromItsFirstRecord() {
    functions.ingest(event(record(0, 0, "old")));
    Functions raised = deployed(BOUND + " version=2");
    raised.probe =
        (arn, request) ->
            Events.parse(
                "{\"id\":\"second\",\"partitions\":[{\"partition\":0,\"next\":2,\"end\":4}]}");
    functions.probe = raised.probe;
    JsonNode further = event(record(0, 3, "new"));

    assertThatThrownBy(() -> functions.ingest(further)).hasMessageContaining("version to 2");
    assertThatThrownBy(() -> raised.ingest(further)).hasMessageContaining("earliest offsets");
    raised.ingest(event(record(0, 2, "new"), record(0, 3, "new")));

    assertThat(List.of("old", "new")).extracting(raised::total).containsExactly(1L, 2L);
    assertThat(status().get("held")).isEmpty();
  }

  @Test
  void noRecordIsAcknowledgedWhileItsTopicCannotBeToldFromANewOne() {
    functions.probe = (arn, request) -> Events.parse("{\"errorMessage\":\"No route.\"}");

    assertThatThrownBy(() -> functions.ingest(event(record(0, 0, "a"))))
        .hasMessageContaining("No route.");
    assertThat(functions.total("a")).isZero();
  }

  @Test
  void anEventWithNoTimeIsNotDatedByATimestampThatIsMissingOrYetToCome() {
    Topology topology = new Topology("job");
    topology
        .newStream("in", Decoders.cloudEventsTimedOnArrival(JsonNode.class, Spelling.NORMALIZED))
        .groupBy(event -> event.id() + " " + event.time().toEpochMilli())
        .persistentAggregate("seen", Aggregators.count());
    Functions own =
        new Functions(
            topology, Functions.inMemory(), new SoleHost(() -> Instant.ofEpochMilli(THEN)));
    String event = "{\"specversion\":\"1.0\",\"id\":\"%s\",\"source\":\"s\",\"type\":\"t\"}";

    own.ingest(
        event(
            record(0, 0, event.formatted("a")).put("timestamp", THEN - 5),
            record(0, 1, event.formatted("b")).put("timestamp", -1),
            record(0, 2, event.formatted("c")).put("timestamp", THEN + 86_400_000)));

    assertThat(
            body(200, own.query(Gateway.HTTP_API.get("/state/seen/export")))
                .findValuesAsText("key"))
        .containsExactly("a " + (THEN - 5), "b " + THEN, "c " + THEN);
  }

  @Test
  void aTimestampThatIsMissingOrFarAheadMakesNoRecordOfABacklogLate() {
    Topology topology = new Topology("job");
    topology
        .newStream("in", Decoders.text())
        .groupBy(text -> text)
        .window(
            Windows.days(ZoneOffset.UTC).allowedLateness(Duration.ofHours(1)),
            text -> Instant.ofEpochMilli(THEN))
        .persistentAggregate("seen", Aggregators.count());
    Functions own = new Functions(topology, "", Functions.inMemory());

    own.ingest(
        event(
            record(0, 0, "a").put("timestamp", THEN * 1000),
            record(0, 1, "a"),
            record(1, 0, "a").put("timestamp", -1),
            record(1, 1, "a").put("timestamp", -1),
            record(1, 2, "a")));
    own.ingest(event(record(0, 2, "a"), record(1, 3, "a")));

    JsonNode status = body(200, own.query(Gateway.HTTP_API.get("/status")));
    assertThat(status.get("deadLetters").asLong()).isZero();
    assertThat(status.get("records").asLong()).isEqualTo(7);
  }

  @Test
  void withNoAllowedLatenessEachRecordCountsInItsOwnWindowWhateverItsTimestamp() {
    Topology topology = new Topology("job");
    topology
        .newStream("in", Decoders.text())
        .groupBy(text -> "all")
        .window(Windows.days(ZoneOffset.UTC), day -> Instant.parse(day + "T12:00:00Z"))
        .persistentAggregate("seen", Aggregators.count());
    Functions own = new Functions(topology, "", Functions.inMemory());
    long week = Duration.ofDays(7).toMillis();

    own.ingest(
        event(
            record(0, 0, "2023-11-14").put("timestamp", THEN + week),
            record(0, 1, "2023-11-14"),
            record(1, 0, "2023-11-15").put("timestamp", THEN - week)));
    own.ingest(event(record(0, 2, "2023-11-14")));

    assertThat(
            body(200, own.query(Gateway.HTTP_API.get("/state/seen/range?prefix=all")))
                .findValuesAsText("value"))
        .containsExactly("3", "1");
  }

  @Test
  void aClusterKeepsItsOffsetsThroughAChangeOfBrokersAndSharesThemWithNoOther() {
    String other = ";sentences=text cluster=west brokers=w:1";
    deployed("sentences=text cluster=east brokers=a:1,b:1" + other).ingest(selfManaged("b:1,a:1"));
    Functions moved = deployed("sentences=text cluster=east brokers=c:1" + other);
    moved.ingest(selfManaged("c:1"));
    assertThat(moved.total("a")).isOne();

    moved.ingest(selfManaged("w:1"));
    assertThat(moved.total("a")).isEqualTo(2);
    assertThatThrownBy(() -> moved.ingest(selfManaged("x:1"))).hasMessageContaining("must bind");
  }

  @Test
  void aTopicThatIsNotBoundFeedsTheStreamOfItsNameOrNone() {
    Functions unbound = new Functions(stores);
    unbound.ingest(event(record(0, 0, "a").put("topic", "sentences")));

    assertThat(unbound.total("a")).isOne();
    assertThatThrownBy(() -> unbound.ingest(event(record(0, 1, "a"))))
        .hasMessageContaining("TINE_TOPICS must bind the topic text");
  }

  @Test
  void aRecordWhoseIdentityIsInDoubtFailsTheWholeEvent() {
    Map<String, Consumer<ObjectNode>> faults =
        Map.of(
            "no offset", record -> record.remove("offset"),
            "no partition", record -> record.remove("partition"),
            "out of order", record -> record.put("offset", 4),
            "whole number", record -> record.put("offset", 6.5),
            "not of the topic", record -> record.put("topic", "other"));
    faults.forEach(
        (words, fault) -> {
          ObjectNode second = record(0, 6, "a");
          JsonNode event = event(record(0, 5, "a"), second);
          fault.accept(second);
          assertThatThrownBy(() -> functions.ingest(event)).hasMessageContaining(words);
        });
    assertThat(functions.total("a")).isZero();
  }

  @Test
  void aBindingThatCouldMisrouteIsRefused() {
    for (String binding :
        List.of(
            "nope=text cluster=a", "sentences=text", BOUND + " verison=2", BOUND + ";" + BOUND)) {
      assertThatThrownBy(() -> deployed(binding)).hasMessageContaining("In TINE_TOPICS");
    }
  }

  @Test
  void aStepReadsTheKeyTheTimestampAndHeadersWhoseBytesHaveASign() {
    Topology topology = new Topology("job");
    topology
        .newStream("in", Decoders.withMetadata(Decoders.text()))
        .groupBy(one -> one.key().get() + one.header("h").get() + one.timestamp().toEpochMilli())
        .persistentAggregate("seen", Aggregators.count());
    Functions own = new Functions(topology, "", Functions.inMemory());
    ObjectNode record = record(0, 0, "a").put("key", "k".getBytes(UTF_8));
    record.withArrayProperty("headers").addObject().putArray("h").add(-61).add(169);

    own.ingest(event(record));

    JsonNode export = body(200, own.query(Gateway.HTTP_API.get("/state/seen/export")));
    assertThat(export.at("/items/0/key").asText()).isEqualTo("ké" + THEN);
  }

  @Test
  void theStatusSaysHowFarBehindATopicIsOrWhyItCannot() {
    functions.ingest(event(record(0, 4, "a")));
    functions.probe =
        (arn, request) -> {
          assertThat(request.get("from")).isEqualTo(Map.of("0", 5L));
          assertThat(request.get("ids")).isEqualTo(Map.of("0", "first"));
          return Events.parse(
              """
              {"partitions":[{"partition":0,"next":6,"end":9},{"partition":1,"next":0,"end":2}]}
              """);
        };
    assertThat(status().at("/topics/0/behind").asLong()).isEqualTo(5);

    functions.probe =
        (arn, request) -> {
          throw new IOException("No route.");
        };
    assertThat(status().at("/topics/0/behind").isNull()).isTrue();
    assertThat(status().at("/topics/0/trouble").asText()).isEqualTo("No route.");
  }

  private Functions deployed(String topics) {
    return new Functions(stores, Host.system(), Map.of(Variables.TOPICS, topics));
  }

  private JsonNode status() {
    return body(200, functions.query(Gateway.HTTP_API.get("/status")));
  }

  private static ObjectNode selfManaged(String brokers) {
    return event(record(0, 0, "a"))
        .put("eventSource", "SelfManagedKafka")
        .put("bootstrapServers", brokers)
        .without("eventSourceArn");
  }

  /** The records come first, since JSON promises no order. */
  private static ObjectNode event(ObjectNode... records) {
    ObjectNode event = Events.JSON.createObjectNode();
    for (ObjectNode record : records) {
      ArrayNode partition =
          event.withObjectProperty("records").withArrayProperty("text-" + record.get("partition"));
      partition.add(record);
    }
    return event
        .put("eventSource", "aws:kafka")
        .put("eventSourceArn", MSK)
        .put("bootstrapServers", "b-1.example.com:9098");
  }

  private static ObjectNode record(int partition, long offset, String value) {
    return Events.JSON
        .createObjectNode()
        .put("topic", "text")
        .put("partition", partition)
        .put("offset", offset)
        .put("timestamp", THEN)
        .put("timestampType", "CREATE_TIME")
        .put("value", value.getBytes(UTF_8));
  }
}
