package dev.tine.internal.ingest;

import static dev.tine.rig.Rig.queued;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Topology;
import dev.tine.internal.store.Table;
import dev.tine.rig.Rig;
import dev.tine.testing.LocalDriver;
import dev.tine.testing.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventIdsTest {
  record Event(String id, long amount) {}

  private final Rig rig =
      new Rig(
          topology ->
              topology
                  .newStream(Rig.STREAM, Decoders.json(Event.class))
                  .dedupeBy(Event::id, Duration.ofDays(35))
                  .map(EventIdsTest::amountIfNotZero)
                  .persistentAggregate("total", Aggregators.sum()));

  @Test
  void anEventCountsOnceByWhicheverRouteItComes() {
    rig.send(event("a", 5), event("a", 5));
    rig.ingest(
        queued("first", event("a", 5)), queued("redriven", "{ \"amount\":5, \"id\":\"a\" }"));
    rig.checkpoint();
    rig.ingest(Rig.request("key", List.of(event("a", 5), event("b", 1))));

    assertThat(total()).isEqualTo("6");
    assertThat(rig.deadLetters()).isEmpty();
  }

  @Test
  void aDroppedRepeatStillAdvancesItsShard() {
    rig.ingest(queued("m", event("a", 5)));

    assertThat(rig.ingest(Rig.record("s", 42, event("a", 5))).duplicates()).isEqualTo(1);
    assertThat(Rig.json(rig.queries.status()).at("/sources/0/sequence").asText()).isEqualTo("42");
  }

  @Test
  void theSameIdWithOtherContentIsADeadLetterThatNeverBlocksTheSource() {
    rig.send(event("a", 5), event("a", 6));
    rig.send(Collections.nCopies(20, event("a", 7)).toArray(String[]::new));

    assertThat(total()).isEqualTo("5");
    assertThat(rig.deadLetters())
        .hasSize(21)
        .allMatch(letter -> letter.get("cause").asText().contains("other content"));
  }

  @Test
  void aDeadLetterUsesUpNoEventId() {
    rig.send(event("a", 0), event("a", 0), event("a", 3), event("b", 0));
    rig.checkpoint();
    rig.send(event("b", 4));

    assertThat(total()).isEqualTo("7");
    assertThat(rig.deadLetters()).hasSize(3);
  }

  @Test
  void aMissingOrOverlongIdIsADeadLetter() {
    rig.send(event(" ", 1), event("x".repeat(1_000), 1), event("fine", 1));

    assertThat(total()).isEqualTo("1");
    assertThat(rig.deadLetters())
        .map(letter -> letter.get("cause").asText())
        .containsExactly(
            "The record has no event id.", "An id takes 1001 bytes, and the limit is 1000.");
  }

  @Test
  void anIdIsRememberedForItsHorizon() {
    rig.send(event("a", 5));

    rig.checkpoint();

    assertThat(rig.store.memory.items())
        .filteredOn(item -> item.key().table() == Table.RECEIPTS && item.attributes().has("val"))
        .singleElement()
        .matches(r -> r.expires() > Rig.START.plus(Duration.ofDays(35)).getEpochSecond());
  }

  @Test
  void aShortHorizonStillLeavesACellThatOutlivesALateWrite() {
    rig.deploy(Rig.wordCount(s -> s.dedupeBy(id -> id, Duration.ofSeconds(1)), Storage.opaque()));
    rig.send("a");

    rig.checkpoint();

    assertThat(rig.store.memory.items())
        .filteredOn(item -> item.key().table() == Table.RECEIPTS && item.attributes().has("val"))
        .singleElement()
        .matches(r -> r.expires() > Rig.START.plus(Duration.ofDays(1)).getEpochSecond());
  }

  record Timed(String id, Instant time) {}

  @Test
  void withNoHorizonAnIdIsKeptForCenturies() {
    rig.deploy(Rig.wordCount(s -> s.dedupeBy(id -> id), Storage.opaque()));
    rig.send("a");

    rig.checkpoint();

    assertThat(rig.store.memory.items())
        .filteredOn(item -> item.key().table() == Table.RECEIPTS && item.attributes().has("val"))
        .singleElement()
        .matches(r -> r.expires() > Rig.START.plus(Duration.ofDays(100_000)).getEpochSecond());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void withNoHistoryARecordTooOldToTellIsADeadLetterEvenUnderALongerHorizon(boolean bySubject) {
    ManualClock clock = new ManualClock(Rig.START);
    LocalDriver driver = new LocalDriver(timed(bySubject, 30, 1), clock);
    driver.feed("events", timedEvent("backfill", Rig.START.minus(Duration.ofDays(90))));
    clock.advance(Duration.ofDays(31));

    driver.feed("events", timedEvent("old", Rig.START), timedEvent("new", clock.instant()));
    driver.deploy(timed(bySubject, 400, 1));
    driver.feed("events", timedEvent("old", Rig.START));

    assertThat(driver.state("total")).containsValue(2L);
    assertThat(driver.deadLetters()).hasSize(2).allMatch(l -> l.cause().contains("may be a copy"));

    driver.deploy(timed(bySubject, 400, 2));
    driver.feed("events", timedEvent("old", Rig.START));
    assertThat(driver.state("total")).containsValue(3L);
  }

  private static Topology timed(boolean bySubject, int days, int version) {
    Topology topology = new Topology("timed");
    Source<Timed> events =
        topology
            .newStream("events", Decoders.json(Timed.class))
            .dedupeBy(Timed::id, Duration.ofDays(days))
            .idsVersion(version);
    (bySubject
            ? events.idsBySubject(event -> "all", Timed::time)
            : events.refuseAhead(Timed::time, Duration.ofDays(1)))
        .persistentAggregate("total", Aggregators.count());
    return topology;
  }

  private static String timedEvent(String id, Instant time) {
    return "{\"id\":\"%s\",\"time\":\"%s\"}".formatted(id, time);
  }

  private static long amountIfNotZero(Event event) {
    if (event.amount() == 0) {
      throw new IllegalArgumentException("An amount is never zero.");
    }
    return event.amount();
  }

  private String total() {
    return rig.value("total", State.GLOBAL);
  }

  private static String event(String id, long amount) {
    return "{\"id\":\"" + id + "\",\"amount\":" + amount + "}";
  }
}
