package dev.tine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.testing.LocalDriver;
import dev.tine.testing.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SourceRulesTest {
  private record Use(String id, long n, Instant time) {}

  private final ManualClock clock = new ManualClock(Instant.parse("2026-03-01T00:00:00Z"));
  private final LocalDriver driver = new LocalDriver(topology(), clock);

  private static Topology topology() {
    Topology topology = new Topology("t");
    topology
        .newStream("s", Decoders.json(Use.class))
        .refuseAhead(Use::time, Duration.ofHours(1))
        .dedupeBy(Use::id, Duration.ofDays(1), OnConflict.KEEP_FIRST)
        .groupBy(Use::id)
        .persistentAggregate("sums", Aggregators.sum(use -> 100 / use.n()));
    return topology;
  }

  private static String use(String id, long n, String time) {
    return "{\"id\":\"%s\",\"n\":%d,\"time\":\"%s\"}".formatted(id, n, time);
  }

  private static String use(String id, long n) {
    return use(id, n, "1970-01-01T00:00:00Z");
  }

  @Test
  void theFirstCopyWinsWithinABatchAndAcrossBatches() {
    driver.feed("s", use("a", 1), use("a", 2), use("b", 4));
    driver.feed("s", use("b", 5), use("a", 0));

    assertThat(driver.state("sums")).isEqualTo(Map.of("a", 100L, "b", 25L));
    assertThat(driver.deadLetters()).isEmpty();
  }

  @Test
  void aCopyThatFailsDoesNotWin() {
    driver.feed("s", use("a", 0), use("a", 2), use("a", 4));

    assertThat(driver.state("sums")).isEqualTo(Map.of("a", 50L));
    assertThat(driver.deadLetters())
        .map(LocalDriver.DeadLetter::record)
        .containsExactly(use("a", 0));
  }

  @Test
  void aTimeTooFarAheadIsADeadLetterThatUsesUpNoId() {
    driver.feed("s", use("a", 1, "2026-03-01T01:00:00Z"), use("b", 1, "2026-03-01T01:00:00.001Z"));
    assertThat(driver.state("sums")).containsOnlyKeys("a");
    assertThat(driver.deadLetters())
        .singleElement()
        .satisfies(letter -> assertThat(letter.cause()).contains("01:00:00.001Z", "ahead"));

    clock.advance(Duration.ofSeconds(1));
    driver.feed("s", use("b", 2, "2026-03-01T01:00:00.001Z"));

    assertThat(driver.state("sums")).containsEntry("b", 50L);
  }

  @Test
  void aProducerWithAWrongClockHoldsUpNoSource() {
    driver.feed("s", Collections.nCopies(30, use("a", 1, "2926-03-01T00:00:00Z")));

    assertThat(driver.deadLetters()).hasSize(30);
  }

  @Test
  void aRecordWithNoTimeIsRefusedAndSoIsANegativeBound() {
    driver.feed("s", "{\"id\":\"a\",\"n\":1}");

    assertThat(driver.deadLetters().get(0).cause()).contains("no time");
    Source<Use> source = new Topology("t").newStream("s", Decoders.json(Use.class));
    assertThatThrownBy(() -> source.refuseAhead(Use::time, Duration.ofSeconds(-1)))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
