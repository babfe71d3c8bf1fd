package dev.tine.internal.ingest;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.Decoders;
import dev.tine.RetryableException;
import dev.tine.Storage;
import dev.tine.Topology;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.store.Bytes;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A bad deploy holds its source, and a bad producer does not. */
class HeldSourcesTest {
  private static final Consumer<Topology> WORD_COUNT =
      Rig.wordCount(source -> source, Storage.opaque());

  private final Rig rig = new Rig(WORD_COUNT);

  @Test
  void aBuildThatHasCommittedAHealthyBatchMakesDeadLettersAndGoesOn() {
    rig.ingest(Rig.queued("m", "dog"));
    rig.restart();

    assertThat(rig.ingest(bad(24)).deadLetters()).isEqualTo(24);
    assertThat(rig.ingest(rig.next(Collections.nCopies(10, "dog"))).applied()).isEqualTo(10);
    assertThat(held()).isEmpty();
  }

  @Test
  void anotherBuildHoldsTheSourceForAnHourAndThenLetsAllItsBatchesThrough() {
    rig.send("dog");
    rig.deploy(WORD_COUNT);
    List<Message> batch = bad(24);

    assertStops(
        () -> rig.ingest(batch), Kind.UNPROCESSABLE, "13 of 24", "until 2026-03-15T13:00:00Z");
    rig.now += Duration.ofMinutes(59).toMillis();
    rig.restart();
    rig.store.written.clear();
    assertStops(() -> rig.ingest(batch), Kind.UNPROCESSABLE, "until 2026-03-15T13:00:00Z");
    assertThat(rig.store.written).as("only the note of the try, and its deletion").hasSize(2);
    assertThat(List.of("source", "shard", "stream", "since", "until"))
        .map(field -> held().get(0).get(field).asText())
        .containsExactly(
            "arn:stream", "shard", "in", "2026-03-15T12:00:00Z", "2026-03-15T13:00:00Z");
    assertThat(held().get(0).get("cause").asText()).contains("boom");

    rig.now += Duration.ofMinutes(1).toMillis();
    assertThat(rig.ingest(batch).deadLetters()).isEqualTo(24);
    assertThat(rig.ingest(bad(24)).deadLetters()).isEqualTo(24);
    assertThat(held()).isEmpty();

    rig.deploy(WORD_COUNT);
    assertStops(() -> rig.ingest(bad(24)), Kind.UNPROCESSABLE, "until 2026-03-15T14:00:00Z");
  }

  @Test
  void badDeploysInARowDoNotLengthenAHold() {
    List<Message> batch = bad(24);
    for (int deploy = 0; deploy < 3; deploy++) {
      rig.deploy(WORD_COUNT);
      assertStops(() -> rig.ingest(batch), Kind.UNPROCESSABLE, "until 2026-03-15T13:00:00Z");
      rig.now += Duration.ofMinutes(20).toMillis();
    }
    assertThat(rig.ingest(batch).done()).isEqualTo(24);
  }

  @Test
  void aHealthyBatchOfAnotherShardEndsTheHold() {
    List<Message> batch = bad(24);
    assertStops(() -> rig.ingest(batch), Kind.UNPROCESSABLE, "boom");

    rig.newIngestor().ingest(Rig.STREAM, List.of(Rig.record("other", 1, "dog")), rig.deadline());

    assertThat(rig.ingest(batch).deadLetters()).isEqualTo(24);
    assertThat(held()).isEmpty();
  }

  @Test
  void aBatchOfMostlyFailuresOrOfAnotherStreamProvesNothing() {
    rig.deploy(WORD_COUNT.andThen(topology -> topology.newStream("other", Decoders.text())));
    rig.send("dog", "boom", "boom");
    rig.ingestor.ingest("other", List.of(Rig.queued("m", "dog")), rig.deadline());

    assertStops(() -> rig.ingest(bad(24)), Kind.UNPROCESSABLE, "no healthy batch");
  }

  @Test
  void aQueueIsHeldForAnHourThoughItsSmallBatchesGoThrough() {
    List<Message> batch =
        IntStream.range(0, 24).mapToObj(i -> Rig.queued("m" + i, "boom")).toList();
    assertStops(() -> rig.ingest(batch), Kind.UNPROCESSABLE, "boom");
    rig.now += Duration.ofMinutes(30).toMillis();
    rig.ingest(Rig.queued("alone", "boom"));

    assertThat(held().get(0).get("shard").isNull()).isTrue();
    rig.now += Duration.ofMinutes(30).toMillis();
    assertThat(rig.ingest(batch).deadLetters()).isEqualTo(24);
  }

  @Test
  void anExplicitLimitHoldsASourceUntilSomeoneActs() {
    rig.deploy(WORD_COUNT.andThen(topology -> topology.failureLimit(0.5, 10)));
    rig.send("dog");
    List<Message> batch = bad(24);
    for (int day = 0; day < 2; day++) {
      assertStops(() -> rig.ingest(batch), Kind.UNPROCESSABLE, "13 of 24");
      rig.now += Duration.ofDays(1).toMillis();
    }

    assertThat(held().get(0).get("until").isNull()).isTrue();
    assertThat(held().get(0).get("since").asText()).isEqualTo(Rig.START.toString());
  }

  @Test
  void aStreamsOwnLimitComesBeforeTheTopologys() {
    rig.deploy(
        Rig.wordCount(source -> source.failureLimit(1, 2), Storage.opaque())
            .andThen(
                topology ->
                    topology
                        .failureLimit(0, 2)
                        .newStream("other", Decoders.text())
                        .each(Rig::split)));

    assertThat(rig.ingest(bad(24)).deadLetters()).isEqualTo(24);
    assertStops(
        () -> rig.ingestor.ingest("other", bad(2), rig.deadline()), Kind.UNPROCESSABLE, "2 of 2");
  }

  @Test
  void aRequestIsRefusedHoweverHealthyTheBuildIs() {
    rig.send("dog");

    assertStops(
        () -> rig.ingest(Rig.request("key", Collections.nCopies(24, "boom"))),
        Kind.UNPROCESSABLE,
        "13 of 24");
    assertThat(held()).isEmpty();
  }

  @Test
  void aRequestThatIsPartOfAFileIsJudgedOverTheFile() {
    List<Message> tail = Rig.request("key", Collections.nCopies(12, "boom"));

    assertStops(
        () ->
            rig.ingestor.ingest(
                Rig.STREAM, tail, new Ingestor.Elsewhere(1_000, 500), rig.deadline()),
        Kind.UNPROCESSABLE,
        "507 of 1012");
    assertThat(
            rig.ingestor
                .ingest(Rig.STREAM, tail, new Ingestor.Elsewhere(1_000, 0), rig.deadline())
                .failures())
        .isEqualTo(12);
  }

  @Test
  void theStatusShowsOtherCausesTooUntilTheSourceMovesAgain() {
    AtomicBoolean down = new AtomicBoolean(true);
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .peek(
                    line -> {
                      if (down.get()) {
                        throw new RetryableException("the rates service is down");
                      }
                    }));
    Message first = Rig.record("s", 500, "dog");
    rig.ingest(first);
    assertThat(held().toString()).contains("the rates service is down");

    down.set(false);
    rig.ingest(first);
    assertThat(held()).isEmpty();

    Message renumbered =
        new Message(Rig.record("s", 3, "").identity(), first.arrived() + 1, Bytes.of("cat"));
    assertStops(() -> rig.ingest(renumbered), Kind.CONFLICT, "made again");
    assertThat(held().toString()).contains("made again");
  }

  private List<Message> bad(int records) {
    return rig.next(Collections.nCopies(records, "boom"));
  }

  private JsonNode held() {
    return Rig.json(rig.queries.status()).get("held");
  }
}
