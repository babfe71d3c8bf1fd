package dev.tine;

import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.latest;
import static dev.tine.Aggregators.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.json.Json;
import dev.tine.testing.LocalDriver;
import dev.tine.testing.ManualClock;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A close bills gauges by period, and exact distinct counts. */
class BilledLinesTest {
  private static final Windows MONTHS = Windows.months(ZoneOffset.UTC);
  private static final Duration HOUR = Duration.ofHours(1);

  record Event(String customer, String user, long gb, Instant time) {}

  record Seat(String customer, String user) {}

  private final ManualClock clock = new ManualClock(day("06-15"));
  private Windows periods = MONTHS;

  private LocalDriver start(Consumer<Stream<Event>> steps) {
    Topology topology = new Topology("job");
    steps.accept(
        topology
            .newStream("in", Decoders.json(Event.class))
            .keepHistory(Event::customer, Event::time, Duration.ofDays(400)));
    return new LocalDriver(topology, clock);
  }

  private void gauge(Stream<Event> in) {
    in.groupBy(Event::customer)
        .persistentGauge("storage", Event::time, event -> BigDecimal.valueOf(event.gb()))
        .bySubject()
        .acceptLate()
        .emitOnClose("gb-hours", periods, level -> level.sum(HOUR, 0).longValueExact());
  }

  private static State<Windowed<Seat>, Long> users(
      Stream<Event> in, Windows windows, Storage storage) {
    return in.groupBy(event -> new Seat(event.customer(), event.user()), Seat.class)
        .window(windows, Event::time)
        .persistentAggregate("users", count(), storage)
        .bySubject()
        .acceptLate()
        .emitCountOnClose("users");
  }

  @Test
  void aReadingThatComesAfterAnotherCustomersCloseIsBilledFromItsOwnTime() {
    LocalDriver driver = start(this::gauge);
    driver.feed("in", reading("bolt", 1, "03-01"), reading("bolt", 1, "03-20"));
    driver.close(day("03-25"));
    driver.feed("in", reading("bolt", 100, "03-10"));

    driver.close(day("04-01"));

    assertThat(driver.outbox())
        .map(entry -> entry.key() + " " + entry.value())
        .containsExactly(
            "[\"bolt\",\"2026-03\",\"2026-03-01T00:00:00Z/2026-04-01T00:00:00Z\"] 24504");
  }

  @Test
  void aLevelIsBilledWithoutNewReadingsUntilItIsZeroAndALateOneAdjustsEachPeriod() {
    LocalDriver driver = start(this::gauge);
    driver.feed("in", reading("bolt", 1, "02-28"), reading("bolt", 0, "04-02"));
    driver.close(day("06-01"));
    assertThat(values(driver)).containsExactly("24", "744", "24");

    driver.feed("in", reading("bolt", 0, "03-01"));
    driver.close(day("06-01"));
    assertThat(values(driver)).containsExactly("24", "744", "-744", "24", "-24");

    driver.cancel(driver.events("bolt").get(0).ref());
    driver.close(day("06-01"));
    driver.close(day("06-01"));
    assertThat(values(driver)).containsExactly("24", "-24", "744", "-744", "24", "-24");

    driver.erase("bolt");
    assertThat(driver.outbox()).isEmpty();
  }

  @Test
  void manyPeriodsOfSeveralKeysAreEachIssuedOnce() {
    periods = Windows.tumbling(HOUR);
    LocalDriver driver = start(this::gauge);
    driver.feed(
        "in", reading("Zoë", 1, "03-01"), reading("a b", 2, "03-15"), reading("c", 3, "03-31"));

    driver.close(day("04-01"));

    assertThat(
            values(driver).stream()
                .collect(Collectors.groupingBy(same -> same, Collectors.counting())))
        .isEqualTo(Map.of("1", 744L, "2", 408L, "3", 24L));
  }

  @Test
  void aKeyWhoseValueFailsIsNamedAndTheOthersAreIssued() {
    LocalDriver driver = start(this::gauge);
    driver.feed("in", reading("acme", Long.MAX_VALUE, "03-01"), reading("bolt", 1, "03-01"));

    assertThatThrownBy(() -> driver.close(day("04-01")))
        .hasMessageContaining("[\"acme\",\"2026-03\"");

    assertThat(values(driver)).containsExactly("744");
  }

  @Test
  void ofReadingsInOneSecondTheLaterIsBilledAlsoAfterARebuildOrACancel() {
    LocalDriver driver = start(this::gauge);
    driver.feed(
        "in",
        reading("acme", 500, "03-01"),
        reading("acme", 0, "03-01"),
        reading("bolt", 500, "03-01"));
    driver.feed("in", reading("bolt", 1, "03-01"));
    driver.feed("in", reading("bolt", 7, "03-01"));

    driver.rebuild("storage");
    driver.cancel(
        driver.events("bolt").stream()
            .filter(one -> one.record().contains(":7,"))
            .findAny()
            .orElseThrow()
            .ref());
    driver.close(day("04-01"));

    assertThat(values(driver)).containsExactly("744");
  }

  @Test
  void ofLatestValuesWithOneTimeTheLaterHoldsAlsoInAChain() {
    LocalDriver driver =
        start(
            in ->
                in.groupBy(Event::customer)
                    .persistentAggregate(
                        "seats",
                        Aggregators.chain(
                            count(),
                            latest(Event::time, Event::gb, Codecs.longs()),
                            (n, last) -> last)));
    driver.feed("in", reading("acme", 9, "03-01"));
    driver.feed("in", reading("acme", 10, "03-01"));

    assertThat(driver.state("seats").values()).containsExactly(10L);
    assertThat(driver.dryRun("seats")).isEmpty();
  }

  @Test
  void aLateUserIsAddedToTheOldPeriodAndACancelledOneIsCredited() {
    for (Storage storage : List.of(Storage.runs(), Storage.opaque())) {
      LocalDriver driver = start(in -> users(in, MONTHS, storage));
      driver.feed(
          "in",
          visit("acme", "u1", "03-02"),
          visit("acme", "u1", "03-03"),
          visit("acme", "u2", "03-04"),
          visit("acme", "u1", "04-02"),
          visit("bolt", "u1", "03-02"));
      driver.close(day("04-01"));
      driver.feed("in", visit("acme", "u3", "03-05"));
      driver.cancel(driver.events("acme").get(0).ref());
      driver.cancel(driver.events("bolt").get(0).ref());

      driver.close(day("05-01"));

      assertThat(driver.outbox())
          .map(entry -> entry.key().replace("\"", "") + " " + entry.value())
          .containsExactly(
              "[acme,2026-03] 2",
              "[acme,2026-03] 1",
              "[acme,2026-04] 1",
              "[bolt,2026-03] 1",
              "[bolt,2026-03] -1");
      driver.erase("acme");
      assertThat(values(driver)).containsExactly("1", "-1");
    }
  }

  @Test
  void aCountWhoseWindowHasExpiredIsNotCredited() {
    LocalDriver driver =
        start(in -> users(in, MONTHS.retention(Duration.ofDays(5)), Storage.runs()));
    driver.feed("in", visit("acme", "u1", "06-02"));
    clock.advance(Duration.ofDays(25));

    driver.close(clock.instant());
    clock.advance(Duration.ofDays(5));
    driver.close(clock.instant());

    assertThat(values(driver)).containsExactly("1");
  }

  @Test
  void whatCouldNotBeCountedOrErasedIsRefusedWhenTheTopologyIsBuilt() {
    assertThatThrownBy(() -> start(in -> users(in, MONTHS, Storage.runs()).bySubject("user")))
        .hasMessageContaining("first component");
    assertThatThrownBy(
            () ->
                start(
                    in ->
                        in.groupBy(Event::customer)
                            .window(MONTHS, Event::time)
                            .persistentAggregate("n", count())
                            .emitCountOnClose("n")))
        .hasMessageContaining("two or more components");
    assertThatThrownBy(
            () ->
                start(
                    in ->
                        in.groupBy(event -> new Seat("a", "b"), Seat.class)
                            .window(MONTHS, Event::time)
                            .persistentAggregate("n", sum(Event::gb))
                            .emitCountOnClose("n")))
        .hasMessageContaining("count()");
    periods = Windows.sliding(HOUR.multipliedBy(2), HOUR);
    assertThatThrownBy(() -> start(this::gauge)).hasMessageContaining("overlap");
  }

  private static Instant day(String day) {
    return Instant.parse("2026-" + day + "T00:00:00Z");
  }

  private static String reading(String customer, long gb, String day) {
    return Json.write(new Event(customer, "", gb, day(day)));
  }

  private static String visit(String customer, String user, String day) {
    return Json.write(new Event(customer, user, 0, day(day)));
  }

  private static List<String> values(LocalDriver driver) {
    return driver.outbox().stream().map(LocalDriver.Entry::value).toList();
  }
}
