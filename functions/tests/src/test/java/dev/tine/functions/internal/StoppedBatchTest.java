package dev.tine.functions.internal;

import static dev.tine.functions.internal.Events.body;
import static dev.tine.functions.internal.Events.kinesis;
import static dev.tine.functions.internal.Events.queue;
import static dev.tine.functions.internal.Events.words;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.definition.internal.Variables;
import dev.tine.functions.internal.Events.Gateway;
import dev.tine.internal.Host;
import dev.tine.internal.Limits;
import dev.tine.internal.store.Stores;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each source is told when a batch is not done in full. */
class StoppedBatchTest {
  /** The second has too many keys, so the first is committed by itself. */
  private static final List<String> LARGE =
      List.of("a0", words("b", Limits.KEYS_PER_MESSAGE + 1), "c0");

  private final FailingStore failing =
      new FailingStore(contents -> new Functions(contents).total("a0") > 0);
  private final Functions functions = new Functions(failing.stores());

  @Test
  void aShardIsToldWhereToGoOn() {
    JsonNode response = functions.ingest(kinesis("shardId-000000000001", 1, LARGE));
    assertThat(response.findValuesAsText("itemIdentifier")).containsExactly(Events.sequence(2));

    finishWith(kinesis("shardId-000000000001", 2, LARGE.subList(1, 3)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sqs", "sqs-fifo"})
  void aQueueGetsBackEveryMessageFromTheFirstThatIsNotDone(String sample) {
    JsonNode response = functions.ingest(queue(sample, "m", LARGE));
    assertThat(response.findValuesAsText("itemIdentifier")).containsExactly("m1", "m2");

    finishWith(queue(sample, "m", LARGE));
  }

  @Test
  void aCallerIsToldToRetryAndTheRetryGoesOnFromThere() {
    JsonNode request = Gateway.HTTP_API.post("/streams/sentences", String.join("\n", LARGE), "key");

    assertThat(body(503, functions.ingest(request)).get("detail").asText())
        .contains("1 of its first records done", "The store is down.", "same request again");

    finishWith(request);
  }

  private void finishWith(JsonNode retry) {
    failing.comeBack();
    assertThat(functions.total("a0 b0 c0")).isOne();

    functions.ingest(retry);

    assertThat(List.of("a0", "b0", "c0")).extracting(functions::total).containsExactly(1L, 0L, 1L);
    assertThat(body(200, functions.query(Gateway.HTTP_API.get("/dead-letters"))).get("items"))
        .hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"0, 900000, 200", "28990, 900000, 503", "0, 10, 503"})
  void aRequestStopsBeforeTheGatewayOrLambdaWouldCutItOff(long waited, long remaining, int status) {
    Functions timed =
        new Functions(Functions.inMemory(), tickingFrom(1_798_000_000_000L), Map.of());
    timed.remaining = Duration.ofMillis(remaining);
    ObjectNode request = Gateway.HTTP_API.post("/streams/sentences", "a");
    request.withObject("/requestContext").put("timeEpoch", 1_798_000_000_000L - waited);

    body(status, timed.ingest(request));

    assertThat(timed.total("a")).isEqualTo(status == 200 ? 1 : 0);
  }

  @Test
  void aBatchWithNoTimeLeftIsAFunctionError() {
    functions.remaining = Duration.ZERO;

    assertThatThrownBy(() -> functions.ingest(Events.text("kinesis")))
        .hasMessageContaining("The time ran out");
  }

  @Test
  void aBatchThatMostlyFailsWaitsUntilAnOperatorRaisesTheLimit() {
    JsonNode event = queue("sqs", "m", Collections.nCopies(10, "!throw"));
    Stores store = Functions.inMemory();
    Functions lenient =
        new Functions(store, Host.system(), Map.of(Variables.MAX_FAILURE_SHARE, "1"));

    assertThatThrownBy(() -> new Functions(store).ingest(event))
        .hasMessageContaining(Variables.MAX_FAILURE_SHARE);
    assertThat(lenient.ingest(event).get("batchItemFailures")).isEmpty();
    assertThat(lenient.logLines().get(0).get("DeadLetters").asInt()).isEqualTo(10);
  }

  /** A clock on which each look takes three milliseconds. */
  private static Host tickingFrom(long start) {
    return new Host() {
      private final Random random = new Random(1);
      private long now = start;

      @Override
      public long now() {
        sleep(3);
        return now;
      }

      @Override
      public void sleep(long millis) {
        now += millis;
      }

      @Override
      public long random() {
        return random.nextLong();
      }
    };
  }
}
