package dev.tine;

import static dev.tine.Aggregators.sum;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.testing.LocalDriver;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PeriodsTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  record Use(String customer, String zone, int anchor, Instant time, long quantity) {
    static Use parse(byte[] record) {
      String[] words = Decoders.text().decode(record).split(" ", -1);
      return new Use(
          words[0],
          words[1],
          Integer.parseInt(words[2]),
          Instant.parse(words[3]),
          Long.parseLong(words[4]));
    }

    Windows periods() {
      return Windows.months(ZoneId.of(zone), anchor);
    }
  }

  @Test
  void aWeekStartsOnItsChosenDayInItsZone() {
    assertThat(at(Windows.weeks(BERLIN, DayOfWeek.MONDAY), "2026-03-29T21:59:59Z"))
        .isEqualTo(window("2026-03-23", "2026-03-22T23:00:00Z", "2026-03-29T22:00:00Z"));
    assertThat(at(Windows.weeks(BERLIN, DayOfWeek.SUNDAY), "2026-03-29T21:59:59Z").name())
        .isEqualTo("2026-03-29");
  }

  @Test
  void quartersAndYearsFollowTheCalendarOfTheirZone() {
    assertThat(at(Windows.quarters(BERLIN), "2026-03-31T22:00:00Z"))
        .isEqualTo(window("2026-Q2", "2026-03-31T22:00:00Z", "2026-06-30T22:00:00Z"));
    assertThat(at(Windows.years(BERLIN), "2026-12-31T23:00:00Z"))
        .isEqualTo(window("2027", "2026-12-31T23:00:00Z", "2027-12-31T23:00:00Z"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/Sao_Paulo", "America/St_Johns", "Pacific/Apia"})
  void periodsLieEndToEndWithNamesInOrderThroughOddChangesOfClocks(String id) {
    ZoneId zone = ZoneId.of(id);
    List<Windows> all =
        java.util.stream.Stream.concat(
                IntStream.rangeClosed(1, 31).mapToObj(day -> Windows.months(zone, day)),
                java.util.stream.Stream.of(
                    Windows.weeks(zone, DayOfWeek.SUNDAY),
                    Windows.weeks(zone, DayOfWeek.FRIDAY),
                    Windows.quarters(zone),
                    Windows.years(zone)))
            .toList();
    for (Windows windows : all) {
      Window window = at(windows, "2005-01-01T00:00:00Z");
      while (window.name().compareTo("2013") < 0) {
        Window next = windows.containing(window.end()).get(0);
        assertThat(next.start()).isEqualTo(window.end());
        assertThat(next.name()).isGreaterThan(window.name());
        assertThat(windows.containing(next.start().plusSeconds(1_800))).containsExactly(next);
        assertThat(windows.containing(next.start().minusNanos(1))).containsExactly(window);
        assertThat(windows.named(next.name())).isEqualTo(next);
        window = next;
      }
    }
  }

  @Test
  void aNameThatStartsNoPeriodIsRefusedWithAnExample() {
    assertThatThrownBy(() -> Windows.months(UTC, 31).named("2026-03-28"))
        .hasMessageContaining("months from day 31")
        .hasMessageContaining("such as 2026-02-28");
    assertThatThrownBy(() -> Windows.quarters(UTC).named("2026-Q5"))
        .hasMessageContaining("such as 2026-Q1");
    assertThatThrownBy(() -> Windows.years(UTC).named("26")).hasMessageContaining("such as 2026");
    assertThatThrownBy(() -> Windows.months(UTC, 32)).hasMessageContaining("from 1 to 31");
  }

  @Test
  void theAnchor31FallsOnTheLastDayOfAShorterMonth() {
    LocalDriver driver = driver(Use::periods);

    driver.feed(
        "in",
        "acme UTC 31 2026-02-27T12:00:00Z 1",
        "acme UTC 31 2026-02-28T12:00:00Z 2",
        "acme UTC 31 2026-03-30T12:00:00Z 4",
        "acme UTC 31 2026-03-31T12:00:00Z 8",
        "bolt Asia/Tokyo 1 2026-03-31T15:00:00Z 16");

    assertThat(driver.drpc("periods", "acme"))
        .isEqualTo("[[\"2026-01-31\",1],[\"2026-02-28\",6],[\"2026-03-31\",8]]");
    assertThat(driver.drpc("periods", "bolt")).isEqualTo("[[\"2026-04-01\",16]]");
  }

  @Test
  void periodsWithOneNameAndDifferentBoundsNeverShareATotal() {
    LocalDriver driver = driver(Use::periods);

    driver.feed("in", "acme UTC 1 2026-03-10T00:00:00Z 1");
    driver.feed("in", "acme Europe/Berlin 1 2026-03-10T00:00:00Z 2");
    driver.feed("in", "acme Europe/Paris 1 2026-03-10T00:00:00Z 4");

    assertThat(driver.state("use"))
        .hasSize(2)
        .containsEntry(new Windowed<>("acme", Windows.months(UTC, 1).named("2026-03-01")), 1L)
        .containsEntry(new Windowed<>("acme", Windows.months(BERLIN, 1).named("2026-03-01")), 6L);
  }

  @Test
  void aKeysOwnWindowsAreRefusedALatenessThatWouldBeIgnored() {
    LocalDriver driver = driver(use -> use.periods().allowedLateness(Duration.ofDays(1)));

    driver.feed("in", "acme UTC 1 2026-03-10T00:00:00Z 1");

    assertThat(driver.deadLetters())
        .singleElement()
        .satisfies(letter -> assertThat(letter.cause()).contains("allowed lateness"));
  }

  private static LocalDriver driver(Function<Use, Windows> windows) {
    Topology topology = new Topology("periods");
    State<Windowed<String>, Long> use =
        topology
            .newStream("in", Use::parse)
            .groupBy(Use::customer)
            .window(windows, Use::time)
            .persistentAggregate("use", sum(Use::quantity));
    topology
        .newDrpcStream("periods")
        .stateQuery(use, (state, customer) -> state.range(customer))
        .map(line -> List.of(line.key().window().name(), line.value()));
    return new LocalDriver(topology);
  }

  private static Window at(Windows windows, String time) {
    return windows.containing(Instant.parse(time)).get(0);
  }

  private static Window window(String name, String start, String end) {
    return new Window(name, Instant.parse(start), Instant.parse(end));
  }

  @Test
  void fixedWindowsFromAZonesMidnightNeverSpanOne() {
    Windows kolkata = Windows.tumbling(Duration.ofHours(1), ZoneId.of("Asia/Kolkata"));
    Windows berlin = Windows.tumbling(Duration.ofHours(6), ZoneId.of("Europe/Berlin"));

    assertThat(kolkata.containing(Instant.parse("2026-05-31T18:45:00Z")))
        .containsExactly(kolkata.named("2026-05-31T18:30:00Z"));
    // That day has 23 hours.
    assertThat(berlin.named("2026-03-29T17:00:00Z").end()).isEqualTo("2026-03-29T22:00:00Z");
    assertThatThrownBy(() -> kolkata.named("2026-05-31T18:00:00Z"))
        .hasMessageContaining("not a window");
    assertThatThrownBy(() -> Windows.tumbling(Duration.ofDays(2), ZoneOffset.UTC))
        .hasMessageContaining("shorter than a day");
  }

  @Test
  void aPeriodStartsAtItsTimeOfDayAlsoWhereTheClocksSkipThat() {
    Windows months = Windows.months(ZoneId.of("Europe/Berlin"), 29).startingAt(LocalTime.of(2, 30));
    Instant start = Instant.parse("2026-03-29T01:30:00Z");

    assertThat(months.containing(start))
        .containsExactly(new Window("2026-03-29", start, Instant.parse("2026-04-29T00:30:00Z")));
    assertThat(months.containing(start.minusNanos(1))).containsExactly(months.named("2026-02-28"));
    assertThatThrownBy(() -> Windows.tumbling(Duration.ofHours(1)).startingAt(LocalTime.NOON))
        .hasMessageContaining("time of day");
  }
}
