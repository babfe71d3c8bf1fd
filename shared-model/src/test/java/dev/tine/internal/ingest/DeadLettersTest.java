package dev.tine.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Envelopes;
import dev.tine.Storage;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.Bytes;
import dev.tine.rig.Rig;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class DeadLettersTest {
  private final Rig rig = Rig.wordCount();

  @Test
  void aDeadLetterKeepsItsBytesItsCauseAndItsArrivalTime() {
    byte[] junk = new byte[2_500_000];
    new SplittableRandom(7).nextBytes(junk);
    rig.ingest(new Message(Rig.inQueue("arn:queue", "m"), 1_500, new Bytes(junk)));

    JsonNode letter = rig.deadLetters().get(0);
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    while (kept.size() < letter.get("size").asInt()) {
      JsonNode part = Rig.json(rig.queries.deadLetter(letter.get("id").asText(), kept.size()));
      kept.writeBytes(Base64.getDecoder().decode(part.get("data").asText()));
    }

    assertThat(kept.toByteArray()).isEqualTo(junk);
    assertThat(letter.get("cause").asText()).contains("2500000 bytes");
    assertThat(letter.get("arrived").asText()).isEqualTo("1970-01-01T00:00:01.500Z");
    assertThat(letter.get("source").asText()).isEqualTo("arn:queue m");
  }

  @Test
  void aDeadLetterCommitsWithItsBatchOrNotAtAll() {
    List<Message> batch = rig.next("dog", "boom");
    rig.dieBefore(Rig::isCommit, batch);
    assertThat(rig.deadLetters()).isEmpty();

    rig.ingest(batch.get(0));
    assertThat(rig.deadLetters()).isEmpty();

    rig.ingest(batch);
    rig.ingest(batch);
    assertThat(rig.deadLetters()).hasSize(1);
    assertThat(pending()).isEqualTo(1);
  }

  @Test
  void aReplayCountsOnceHoweverOftenItIsInterruptedOrRepeated() {
    rig.send("dog boom", "boom " + "dog ".repeat(100_000));
    List<String> ids = rig.deadLetterIds();
    deployTheFix();

    rig.dieBefore(Rig::isCommit, () -> replays().replay(ids, rig.deadline()));
    assertThat(rig.deadLetterIds()).isEqualTo(ids);
    assertThat(replays().replay(ids, rig.deadline()).applied()).isEqualTo(2);
    assertThat(replays().replay(ids, rig.deadline()).duplicates()).isEqualTo(2);

    assertThat(rig.value("counts", "dog")).isEqualTo("100001");
    assertThat(rig.deadLetters()).isEmpty();
    assertThat(pending()).isZero();
    List<Row> bytesLeft =
        rig.database().read(view -> view.snapshot().scan(Span.of(Own.LETTER_BYTES, "")).take(1));
    assertThat(bytesLeft).isEmpty();
  }

  @Test
  void aResolvedLetterStaysResolvedThroughCheckpoints() {
    rig.send("boom");
    List<String> ids = rig.deadLetterIds();
    rig.checkpoint();
    deployTheFix();
    replays().replay(ids, rig.deadline());

    for (int i = 0; i < 8; i++) {
      rig.send("dog");
      rig.checkpoint();
    }

    assertThat(rig.deadLetters()).isEmpty();
    assertThat(replays().replay(ids, rig.deadline()).applied()).isZero();
  }

  @Test
  void aReplayThatFailsAgainLeavesOneLetterWithTheFirstArrivalTime() {
    rig.send("boom");
    List<String> ids = rig.deadLetterIds();
    rig.now += 3_600_000;

    assertThat(replays().replay(ids, rig.deadline()).deadLetters()).isEqualTo(1);

    assertThat(rig.deadLetterIds()).hasSize(1).doesNotContainAnyElementsOf(ids);
    assertThat(rig.deadLetters().get(0).get("arrived").asText()).isEqualTo(Rig.START.toString());
    assertThat(pending()).isEqualTo(1);
  }

  @Test
  void aRehearsalTellsTheOutcomeAndChangesNothing() {
    rig.send("dog boom", "x".repeat(2_000));
    List<String> ids = rig.deadLetterIds();
    deployTheFix();

    Outcome outcome = replays().rehearse(ids, rig.deadline());

    assertThat(List.of(outcome.applied(), outcome.deadLetters())).containsExactly(1L, 1L);
    assertThat(rig.deadLetterIds()).isEqualTo(ids);
    assertThat(rig.value("counts", "dog")).isEqualTo("null");
  }

  @Test
  void aLetterThatFailedForWantOfAnEnvelopeIsOpenedByItsReplayAndOnlyOnce() {
    rig.send("{\"Type\":\"Notification\",\"Message\":\"dog boom dog\"}");
    rig.deploy(Rig.wordCount(s -> s.unwrap(Envelopes.sns()), Storage.opaque()));

    for (int round = 0; round < 2; round++) {
      replays().replay(rig.deadLetterIds(), rig.deadline());

      assertThat(rig.deadLetters())
          .map(l -> l.get("preview").asText() + ": " + l.get("cause").asText())
          .containsExactly("dog boom dog: java.lang.IllegalStateException: boom");
    }
  }

  @Test
  void aDiscardedLetterCannotBeReplayed() {
    rig.send("dog boom");
    List<String> ids = rig.deadLetterIds();
    deployTheFix();

    assertThat(replays().discard(List.of(ids.get(0), "no such id"), rig.deadline()).applied())
        .isEqualTo(1);
    assertThat(replays().replay(ids, rig.deadline()).applied()).isZero();
    assertThat(rig.value("counts", "dog")).isEqualTo("null");
    assertThat(pending()).isZero();
  }

  @Test
  void theListComesInPagesAndInOrder() {
    rig.deploy(Rig.wordCount(s -> s, Storage.opaque()).andThen(t -> t.failureLimit(1, 2)));
    rig.ingest(rig.next(Rig.words("boom ", 0, 250)));

    assertThat(Rig.json(rig.queries.deadLetters(null)).get("items")).hasSize(100);
    assertThat(rig.deadLetterIds()).doesNotHaveDuplicates();
    assertThat(rig.deadLetters())
        .map(letter -> letter.get("preview").asText())
        .isEqualTo(Rig.words("boom ", 0, 250));
  }

  private long pending() {
    return Rig.json(rig.queries.status()).get("deadLetters").asLong();
  }

  private Replays replays() {
    return new Replays(rig.ingestor);
  }

  private void deployTheFix() {
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .each(line -> List.of(line.split(" ")))
                .groupBy(word -> word)
                .persistentAggregate("counts", Aggregators.count(), Storage.opaque()));
  }
}
