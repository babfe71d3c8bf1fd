package dev.tine.functions.internal;

import static dev.tine.functions.internal.Events.kinesis;
import static dev.tine.functions.internal.Events.queue;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.definition.internal.Metric;
import dev.tine.functions.internal.Events.Gateway;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Stores;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BatchLogTest {
  private final Functions functions = new Functions(Functions.inMemory());

  @Test
  void eachBatchHasOneLineWithItsCommitsAndCounts() {
    functions.ingest(kinesis("shardId-000000000001", 1, List.of("a")));
    functions.ingest(kinesis("shardId-000000000001", 1, List.of("a", "b", "!throw", "c")));

    assertThat(functions.logLines()).hasSize(2);
    JsonNode line = functions.logLines().get(1);
    assertThat(line.toString())
        .contains(
            "\"requestId\":\"request-1\"",
            "stream/sentences\",\"stream\":\"sentences\",\"messages\":4,\"done\":4",
            "\"Records\":2,\"Duplicates\":1,\"DeadLetters\":1");
    assertThat(line.at("/commits/0/txid").asInt())
        .isGreaterThan(functions.logLines().get(0).at("/commits/0/txid").intValue());
  }

  @Test
  void theLineDeclaresEveryMetricInTheEmbeddedFormat() {
    long before = System.currentTimeMillis();
    functions.ingest(kinesis("shardId-000000000001", 1, List.of("a")));

    JsonNode line = functions.logLines().get(0);
    JsonNode directive = line.at("/_aws/CloudWatchMetrics/0");
    assertThat(line.at("/_aws/Timestamp").asLong()).isBetween(before, System.currentTimeMillis());
    assertThat(directive.get("Namespace").asText()).isEqualTo(Metric.NAMESPACE);
    assertThat(directive.get("Dimensions")).hasToString("[[\"" + Metric.DIMENSION + "\"]]");
    assertThat(line.get(Metric.DIMENSION).asText()).isEqualTo("shop-ingest");
    for (Metric metric : Metric.values()) {
      JsonNode value = line.get(metric.metricName());
      assertThat(directive.get("Metrics"))
          .contains(
              Events.JSON.valueToTree(Map.of("Name", metric.metricName(), "Unit", metric.unit())));
      assertThat((value.isArray() ? value.get(0) : value).isNumber()).as("%s", metric).isTrue();
    }
  }

  @Test
  void cellsThatCannotBeWrittenHoldUpNoBatchAndAreCountedWithTheirCause() {
    Backing down =
        new Backing.Cells("cassandra", new FailingStore(contents -> true).stores().home());
    Stores stores = new Stores(new MemoryStore(), new MemoryFileStore(), Map.of("counts", down));
    Functions bound = new Functions(stores);

    Events.body(200, bound.ingest(Gateway.HTTP_API.post("/streams/sentences", "a")));

    assertThat(bound.logLines().get(0).toString())
        .contains(
            "\"Records\":1,",
            "\"MaintenanceFailures\":1,",
            "\"troubles\":[\"The store is down.\"]");
  }

  @Test
  void capacityIsCountedInOneLineOnly() {
    functions.log.addReadUnits(1.5);
    functions.log.addWriteUnits(7);
    functions.ingest(Events.text("sqs"));
    functions.ingest(Events.text("sqs"));

    assertThat(functions.logLines().get(0).toString())
        .contains("\"ReadUnits\":1.5,\"WriteUnits\":7.0");
    assertThat(functions.logLines().get(1).toString())
        .contains("\"ReadUnits\":0.0,\"WriteUnits\":0.0")
        .doesNotContain(Metric.COMMIT_TIME.metricName());
  }

  @Test
  void aRefusedBatchHasALineTooAndNoLineQuotesARecord() {
    // This comes first, because a build that has committed a healthy batch holds no queue.
    assertThatThrownBy(() -> functions.ingest(queue("sqs", "m", Collections.nCopies(10, "!throw"))))
        .hasMessageContaining("!throw");
    functions.ingest(Gateway.HTTP_API.post("/streams/sentences", "secret\n!throw", "secret-key"));

    assertThat(functions.logLines()).hasSize(2);
    assertThat(functions.logLines().get(0).get("error").asText()).isEqualTo("UNPROCESSABLE");
    assertThat(functions.logLines().toString()).doesNotContain("secret", "!throw");
  }

  @Test
  void neitherARehearsalNorADiscardCountsTowardsTheMetrics() {
    functions.ingest(Gateway.HTTP_API.post("/streams/sentences", "!throw"));
    JsonNode letters = Events.body(200, functions.query(Gateway.HTTP_API.get("/dead-letters")));
    String ids = "{\"ids\":[" + letters.at("/items/0/id") + "]";

    functions.ingest(Gateway.HTTP_API.post("/dead-letters/replay", ids + ",\"dryRun\":true}"));
    functions.ingest(Gateway.HTTP_API.post("/dead-letters/discard", ids + "}"));

    assertThat(functions.logLines()).hasSize(2);
    assertThat(functions.logLines().get(1).toString())
        .contains("POST /dead-letters/discard", "\"Records\":0,\"Duplicates\":0,\"DeadLetters\":0");
  }
}
