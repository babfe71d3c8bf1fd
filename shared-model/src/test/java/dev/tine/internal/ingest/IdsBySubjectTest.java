package dev.tine.internal.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Topology;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Receipt;
import dev.tine.rig.Race;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Event ids that are kept by subject and time, and queue messages that need no receipt. */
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
    assertThat(rig.store.all(Manifest.class).get(0).format()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.1, 10, 4_000})
  void aBusySubjectFillsNoItemAndForgetsNoId(double millisApart) {
    for (int from = 0; from < 20_000; from += 2_000) {
      rig.ingest(rig.next(events(from, from + 2_000, 1, millisApart)));
    }
    rig.store.reads.clear();

    assertThat(rig.send(events(19_999, 20_000, 1, millisApart).get(0)).duplicates()).isEqualTo(1);

    assertThat(rig.store.reads.stream().mapToInt(List::size).sum())
        .as("items read for one id")
        .isLessThan(30);
    assertThat(rig.ingest(rig.next(events(0, 20_001, 1, millisApart))).applied()).isEqualTo(1);
    assertThat(rig.store.all(Receipt.class)).allMatch(receipt -> units(receipt) <= 3);
  }

  @Test
  void aSteadyStreamCostsUnderATenthOfAWriteUnitForEachEvent() {
    for (int second = 0; second < 12; second++) {
      rig.store.written.clear();

      rig.ingest(rig.next(events(10_000 * second, 10_000 * (second + 1), 100, 0.1)));

      assertThat(
              rig.store.written.stream()
                  .filter(Receipt.class::isInstance)
                  .mapToInt(IdsBySubjectTest::units)
                  .sum())
          .isLessThan(950);
    }
    assertThat(rig.value("all", State.GLOBAL)).isEqualTo("120000");
  }

  @Test
  void anIdIsRememberedForItsWholeHorizonThoughTheListsAboveItAreOlder() {
    rig.ingest(rig.next(events(0, 300, 1, 0)));
    rig.now += HORIZON.toMillis();
    rig.send("late s0 0");
    rig.now += HORIZON.toMillis();
    rig.store.delete(
        rig.store.all(Receipt.class).stream()
            .filter(one -> one.expires() != Item.NEVER && one.expires() <= rig.now / 1000)
            .map(Item::key)
            .toList());

    assertThat(rig.send("late s0 0").duplicates()).isEqualTo(1);
  }

  @Test
  void anUndoneBatchLeavesTheIdsBeforeItAndNoneOfItsOwn() {
    rig.ingest(rig.next(events(0, 100, 1, 1)));
    rig.dieBefore(Rig::isCommit, rig.next(events(100, 400, 1, 1)));

    assertThat(rig.ingest(Rig.request("again", events(0, 400, 1, 1))).applied()).isEqualTo(300);
  }

  @Test
  void lanesThatMeetOnASubjectTakeTurnsAndEachEventCountsOnce() {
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
    assertThat(race.writes).as("for 40 batches of 3 subjects").isLessThan(40 * 25);
  }

  @Test
  void aQueuesMessageGetsAReceiptOnlyForADeadLetterOrIfItsIdsWouldExpireFirst() {
    List<Message> batch = List.of(Rig.queued("m1", "a s 0"), Rig.queued("m2", "a s 0 other"));
    rig.ingest(batch);

    Outcome again = rig.ingest(batch);

    assertThat(again.duplicates()).isEqualTo(2);
    assertThat(rig.deadLetters()).hasSize(1);
    assertThat(messageReceipts(rig)).singleElement().asString().contains("m2");
    for (int days : List.of(14, 15)) {
      Rig plain =
          new Rig(
              Rig.wordCount(
                  source -> source.dedupeBy(line -> line, Duration.ofDays(days)),
                  Storage.opaque()));
      plain.ingest(Rig.queued("m1", "cat"));
      plain.ingest(Rig.queued("m1", "cat"));
      assertThat(plain.count("cat")).isEqualTo(1);
      assertThat(messageReceipts(plain)).hasSize(15 - days);
    }
  }

  private static List<String> messageReceipts(Rig rig) {
    return rig.store.all(Receipt.class).stream()
        .map(receipt -> receipt.key().partition())
        .filter(key -> key.contains("#message#"))
        .toList();
  }

  private static int units(Item item) {
    int bytes =
        ItemFormat.encode(item).entrySet().stream()
            .mapToInt(one -> one.getKey().length() + one.getValue().toString().length())
            .sum();
    return (bytes + 1023) / 1024;
  }

  /** What this asserts is stored in users' tables, so a change to it needs a migration. */
  @Test
  void aListIsStoredAsFormatTwoHasIt() {
    rig.send("a s 0");
    rig.send("b s 1");

    assertThat(rig.store.all(Receipt.class))
        .filteredOn(receipt -> receipt.key().partition().contains("#ids#"))
        .map(ItemFormat::encode)
        .map(
            item ->
                item.get("pk")
                    + " "
                    + item.get("sk")
                    + " "
                    + item.get("pos")
                    + " "
                    + item.get("prevLength"))
        .containsExactly(
            "job#ids#in#BDpxh3TFcr2KJa2-sb_NXA.20527# - [CYnpPZkTyvwV6mWey5BDecksRHEVCxK20EeT 19");
  }
}
