package dev.tine;

import static dev.tine.Aggregators.latest;
import static dev.tine.Aggregators.max;
import static dev.tine.Aggregators.sum;
import static dev.tine.Aggregators.versions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.json.Json;
import dev.tine.testing.LocalDriver;
import dev.tine.testing.ManualClock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A dated lookup gives the version in force at a record's own time, as it is known now. */
class DatedLookupTest {
  private static final Instant APRIL = Instant.parse("2026-04-01T00:00:00Z");

  record Price(String customer, long price, Optional<Instant> since) {}

  record Use(String customer, long amount, Instant time) {}

  private final ManualClock clock = new ManualClock(march(15));
  private final LocalDriver driver = new LocalDriver(topology(1, true), clock);

  private static Topology topology(long factor, boolean kept) {
    Topology topology = new Topology("job");
    State<String, Versions<Long>> prices =
        topology
            .newStream("prices", Decoders.json(Price.class))
            .keepHistory(Price::customer, price -> march(1), Duration.ofDays(400))
            .groupBy(Price::customer)
            .persistentAggregate("prices", versions(Price::since, Price::price, Codecs.longs()))
            .bySubject();
    Source<Use> uses = topology.newStream("uses", Decoders.json(Use.class));
    if (kept) {
      uses.keepHistory(Use::customer, Use::time, Duration.ofDays(400));
    }
    GroupedStream<Windowed<String>, Use> priced =
        uses.lookup(
                prices,
                Use::customer,
                Use::time,
                (use, price) -> new Use(use.customer(), factor * use.amount() * price, use.time()))
            .groupBy(Use::customer)
            .window(Windows.months(ZoneOffset.UTC), Use::time);
    priced
        .persistentAggregate("cost", sum(Use::amount))
        .bySubject()
        .acceptLate()
        .emitOnClose("cost");
    priced
        .persistentAggregate("dearest", max(Use::amount, Codecs.longs()))
        .bySubject()
        .acceptLate()
        .emitOnClose("dearest");
    return topology;
  }

  @Test
  void theFirstVersionHoldsFromTheBeginningAndALaterOneFromItsArrivalOrItsDate() {
    price(10, null);
    clock.advance(Duration.ofDays(1));
    price(3, null);
    price(7, march(20));
    use(1, 2);
    use(100, 16);
    use(10_000, 20);

    assertThat(driver.state("cost").values()).containsExactly(70_310L);
    List.of("prices", "cost").forEach(driver::rebuild);
    assertThat(driver.state("cost").values()).containsExactly(70_310L);
  }

  @Test
  void aCancelAndACloseAreUnmovedByAVersionThatCameAfterTheRecords() {
    price(10, null);
    use(100, 2);
    use(1, 3);
    price(3, null);

    driver.cancel(
        driver.events("acme").stream()
            .filter(one -> one.time().equals(march(2)))
            .findAny()
            .orElseThrow()
            .ref());
    close();

    assertThat(entries()).containsExactly("10", "10");
  }

  @Test
  void aBackdatedVersionStopsEveryCloseUntilEachBilledStateIsRebuiltAndThenAdjusts() {
    price(10, null);
    use(1, 2);
    use(100, 12);
    close();
    price(3, march(10));

    assertThatThrownBy(this::close)
        .hasMessageContainingAll("'cost'", "other versions", "cost, dearest");
    driver.rebuild("cost");
    assertThatThrownBy(this::close).hasMessageContaining("State 'dearest'");
    driver.rebuild("dearest");
    close();

    assertThat(entries()).containsExactly("1010", "-700", "1000", "-700");
  }

  @Test
  void aCancelOfAnOutdatedRecordIsRefusedUntilTheRebuild() {
    price(10, null);
    use(100, 12);
    price(3, march(10));
    String ref =
        driver.events("acme").stream()
            .filter(one -> one.time().equals(march(12)))
            .findAny()
            .orElseThrow()
            .ref();

    assertThatThrownBy(() -> driver.cancel(ref)).hasMessageContaining("rebuild it first");
    List.of("cost", "dearest").forEach(driver::rebuild);
    driver.cancel(ref);

    assertThat(driver.state("cost").values()).containsExactly(0L);
  }

  @Test
  void cancellingAVersionIsBackdatingToo() {
    price(10, null);
    price(3, march(10));
    use(100, 12);
    driver.cancel(
        driver.events("acme").stream()
            .filter(one -> one.record().contains(":3,"))
            .findAny()
            .orElseThrow()
            .ref());

    assertThatThrownBy(this::close).hasMessageContaining("other versions");
  }

  @Test
  void aForcedCloseLeavesABackdatedVersionForTheNextToFind() {
    price(10, null);
    use(100, 12);
    price(3, march(10));
    clock.advance(Duration.ofDays(20));
    driver.close(APRIL, true);

    assertThatThrownBy(this::close).hasMessageContaining("other versions");
  }

  @Test
  void newCodeLeavesClosedPeriodsAlone() {
    price(10, null);
    use(100, 12);
    close();

    driver.deploy(topology(2, true));
    close();

    assertThat(entries()).containsExactly("1000", "1000");
  }

  @Test
  void aBilledStateThatCouldNotBeRebuiltIsRefused() {
    assertThatThrownBy(() -> new LocalDriver(topology(1, false)))
        .hasMessageContainingAll("'cost'", "dated lookup", "keepHistory");
  }

  @Test
  void aStateOfLatestValuesBecomesOneOfVersions() {
    Topology before = new Topology("job");
    before
        .newStream("prices", Decoders.json(Price.class))
        .groupBy(Price::customer)
        .persistentAggregate("prices", latest(price -> march(1), Price::price, Codecs.longs()));
    LocalDriver upgraded = new LocalDriver(before, clock);
    upgraded.feed("prices", Json.write(new Price("acme", 10, Optional.empty())));

    upgraded.deploy(topology(1, true));
    upgraded.feed("prices", Json.write(new Price("acme", 3, Optional.empty())));

    assertThat(Json.write(upgraded.state("prices").get("acme")))
        .isEqualTo(
            "{\"versions\":[{\"since\":\"2026-03-01T00:00:00Z\",\"value\":10},{\"since\":\"2026-03-15T00:00:00Z\",\"value\":3}]}");
  }

  @Test
  void eachInstantIsInOnePeriodHoweverTermsChange() {
    Random random = new Random(21);
    List<ZoneId> zones =
        List.of("UTC", "Asia/Kolkata", "Pacific/Kiritimati", "America/Havana", "Pacific/Pago_Pago")
            .stream()
            .map(ZoneId::of)
            .toList();
    for (int round = 0; round < 200; round++) {
      List<Versions.Version<Windows>> all = new ArrayList<>();
      Instant since = march(1);
      for (int i = 0; i < 5; i++) {
        since = since.plus(Duration.ofHours(random.nextInt(1, 1_200)));
        Windows months =
            Windows.months(zones.get(random.nextInt(zones.size())), random.nextInt(1, 32));
        all.add(
            new Versions.Version<>(
                Optional.of(since), months.startingAt(LocalTime.of(random.nextInt(3), 0))));
      }
      Windows periods = new Versions<>(all).periods(same -> same);
      Windows earlier = new Versions<>(all.subList(0, 4)).periods(same -> same);

      for (Instant start = periods.containing(march(1)).get(0).start();
          start.isBefore(since.plus(Duration.ofDays(99))); ) {
        Window period = periods.containing(start).get(0);
        assertThat(period.start()).isEqualTo(start);
        assertThat(periods.containing(period.end().minusNanos(1))).containsExactly(period);
        assertThat(periods.named(period.name())).isEqualTo(period);
        assertThat(Duration.between(start, period.end()).toDays()).isBetween(13L, 47L);
        if (start.isBefore(since)) {
          assertThat(earlier.containing(start))
              .as("a period that had begun")
              .containsExactly(period);
        }
        start = period.end();
      }
    }
  }

  private static Instant march(int day) {
    return Instant.parse("2026-03-01T00:00:00Z").plus(Duration.ofDays(day - 1));
  }

  private void price(long price, @Nullable Instant since) {
    driver.feed("prices", Json.write(new Price("acme", price, Optional.ofNullable(since))));
  }

  private void use(long amount, int day) {
    driver.feed("uses", Json.write(new Use("acme", amount, march(day))));
  }

  private void close() {
    clock.advance(Duration.ofDays(20));
    driver.close(APRIL);
  }

  private List<String> entries() {
    return driver.outbox().stream().map(LocalDriver.Entry::value).toList();
  }
}
