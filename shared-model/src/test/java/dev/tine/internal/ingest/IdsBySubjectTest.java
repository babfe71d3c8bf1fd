package dev.tine.internal.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.State;
import dev.tine.Topology;
import dev.tine.rig.Race;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Event ids that are kept by subject and time. */
class IdsBySubjectTest {
  private static final Duration HORIZON = Duration.ofDays(15);

  private final Rig rig = new Rig(IdsBySubjectTest::meters);

  /**
   * A record is its id, its subject, its time as milliseconds from the start, and any more words.
   */
  private static void meters(Topology topology) {
    topology
        .newStream(Rig.STREAM, record -> Rig.split(new String(record, UTF_8)))
        .dedupeBy(words -> words.get(0), HORIZON)
        .idsBySubject(
            words -> words.get(1), words -> Rig.START.plusMillis(Long.parseLong(words.get(2))))
        .persistentAggregate("all", Aggregators.count());
  }

  private static List<String> events(int from, int to, int subjects, double millisApart) {
    return IntStream.range(from, to)
        .mapToObj(n -> "e" + n + " s" + n % subjects + " " + (long) (n * millisApart))
        .toList();
  }

  @Test
  void aCopyIsDroppedAndOneWithAnotherTimeOrSubjectCounts() {
    rig.send("a s 0", "a s 0", "b s 0");

    Outcome outcome = rig.send("a s 0", "a s 1", "a t 0", "b s 0 other", "c  0");

    assertThat(List.of(outcome.applied(), outcome.duplicates(), outcome.deadLetters()))
        .containsExactly(2L, 1L, 2L);
    assertThat(rig.deadLetters())
        .map(letter -> letter.get("cause").asText())
        .satisfiesExactly(
            cause -> assertThat(cause).contains("other content"),
            cause -> assertThat(cause).contains("subject is missing"));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 4_000})
  void aBusySubjectForgetsNoId(double millisApart) {
    for (int from = 0; from < 20_000; from += 2_000) {
      rig.ingest(rig.next(events(from, from + 2_000, 1, millisApart)));
      rig.checkpoint();
    }
    rig.restart();
    rig.files.gets = 0;

    assertThat(rig.send(events(19_999, 20_000, 1, millisApart).get(0)).duplicates()).isEqualTo(1);

    assertThat(rig.files.gets).as("requests for one id").isLessThan(10);
    assertThat(rig.ingest(rig.next(events(0, 20_001, 1, millisApart))).applied()).isEqualTo(1);
  }

  @Test
  void aSteadyStreamCostsAFewWritesForEachBatchAndNoneForAnEvent() {
    for (int second = 0; second < 4; second++) {
      rig.ingest(rig.next(events(5_000 * second, 5_000 * (second + 1), 100, 0.2)));
    }
    rig.checkpoint();

    assertThat(rig.store.written.size() + rig.files.puts).isLessThan(20);
    assertThat(rig.value("all", State.GLOBAL)).isEqualTo("20000");
  }

  @Test
  void anIdIsRememberedForItsWholeHorizonThoughItsNeighboursHaveExpired() {
    rig.ingest(rig.next(events(0, 300, 1, 0)));
    rig.now += HORIZON.toMillis();
    rig.send("late s0 0");
    rig.now += HORIZON.toMillis();
    for (int i = 0; i < 8; i++) {
      rig.send("more" + i + " s0 0");
      rig.checkpoint();
    }

    assertThat(rig.send("late s0 0").duplicates()).isEqualTo(1);
  }

  @Test
  void aBatchThatDiesLeavesTheIdsBeforeItAndNoneOfItsOwn() {
    rig.ingest(rig.next(events(0, 100, 1, 1)));
    rig.dieBefore(Rig::isCommit, rig.next(events(100, 400, 1, 1)));

    assertThat(rig.ingest(Rig.request("again", events(0, 400, 1, 1))).applied()).isEqualTo(300);
  }

  @Test
  void writersThatMeetOnASubjectTakeTurnsAndEachEventCountsOnce() {
    Race race = new Race(IdsBySubjectTest::meters, 1);
    for (int sender = 0; sender < 4; sender++) {
      int first = 150 * sender;
      race.start(
          () -> {
            Ingestor process = race.process();
            for (int batch = 0; batch < 10; batch++) {
              int from = first + 750 * batch;
              race.send(process, Rig.request(first + "-" + batch, events(from, from + 300, 3, 1)));
            }
          });
    }

    race.run();

    assertThat(race.rig.value("all", State.GLOBAL)).isEqualTo("7500");
    assertThat(race.writes).as("for 40 batches of 3 subjects").isLessThan(40 * 10);
  }

  @Test
  void aQueuesMessageThatComesAgainMakesNoSecondDeadLetter() {
    List<Message> batch = List.of(Rig.queued("m1", "a s 0"), Rig.queued("m2", "a s 0 other"));
    rig.ingest(batch);

    assertThat(rig.ingest(batch).duplicates()).isEqualTo(2);
    assertThat(rig.deadLetters()).hasSize(1);
  }
}
