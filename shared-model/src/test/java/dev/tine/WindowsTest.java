package dev.tine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.ingest.Message;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowsTest {
  private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

  @Test
  void aTumblingWindowHoldsItsStartAndNotItsEnd() {
    Windows minutes = Windows.tumbling(Duration.ofMinutes(5));

    assertThat(names(minutes, "2026-03-01T10:05:00Z")).containsExactly("2026-03-01T10:05:00Z");
    assertThat(names(minutes, "2026-03-01T10:04:59.999Z")).containsExactly("2026-03-01T10:00:00Z");
    assertThat(names(minutes, "1969-12-31T23:59:59Z")).containsExactly("1969-12-31T23:55:00Z");
  }

  @Test
  void aTimeIsInEverySlidingWindowThatOverlapsIt() {
    Windows sliding = Windows.sliding(Duration.ofMinutes(25), Duration.ofMinutes(10));

    assertThat(names(sliding, "2026-03-01T10:24:00Z"))
        .containsExactly("2026-03-01T10:00:00Z", "2026-03-01T10:10:00Z", "2026-03-01T10:20:00Z");
    assertThat(names(sliding, "2026-03-01T10:25:00Z")).hasSize(2);
    assertThat(sliding.named("2026-03-01T10:10:00Z").end()).isEqualTo("2026-03-01T10:35:00Z");
  }

  @Test
  void daysAndMonthsFollowTheirZoneThroughAChangeOfClocks() {
    Window day = Windows.days(NEW_YORK).named("2026-03-08");

    assertThat(Duration.between(day.start(), day.end())).hasHours(23);
    assertThat(names(Windows.months(NEW_YORK), "2026-04-01T03:59:59Z")).containsExactly("2026-03");
    assertThat(names(Windows.months(NEW_YORK), "2026-04-01T04:00:00Z")).containsExactly("2026-04");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-03-01T10:01:00Z", "2026-03-01", "March", ""})
  void aNameThatIsNoWindowIsRefusedWithAnExample(String name) {
    assertThatThrownBy(() -> Windows.tumbling(Duration.ofHours(1)).named(name))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("such as 2026-03-15T12:00:00Z");
  }

  @Test
  void aYearWhoseNameWouldNotSortByTimeHasNoWindows() {
    assertThatThrownBy(() -> Windows.days(NEW_YORK).named("+10000-01-01"))
        .hasMessageContaining("is not a window");
    assertThatThrownBy(() -> Windows.tumbling(Duration.ofHours(1)).named("-0001-01-01T00:00:00Z"))
        .hasMessageContaining("is not a window");
  }

  @Test
  void windowsThatMakeNoSenseAreRefused() {
    assertThatThrownBy(() -> Windows.tumbling(Duration.ofMillis(1_500)))
        .hasMessageContaining("whole seconds");
    assertThatThrownBy(() -> Windows.sliding(Duration.ofSeconds(1), Duration.ofSeconds(2)))
        .hasMessageContaining("at least its slide");
    assertThatThrownBy(() -> Windows.sliding(Duration.ofDays(1), Duration.ofSeconds(1)))
        .hasMessageContaining("at most 1000 windows");
    assertThatThrownBy(
            () ->
                Windows.days(NEW_YORK).retention(Duration.ZERO).allowedLateness(Duration.ofDays(1)))
        .hasMessageContaining("at least its allowed lateness");
  }

  @Test
  void aClosedWindowNoLongerChangesAndLateRecordsAreKeptHoweverMany() {
    Rig rig = rig(Windows.days(ZoneOffset.UTC).allowedLateness(Duration.ofHours(13)));
    rig.send("2026-03-14T23:00:00Z");
    rig.now += Duration.ofHours(1).toMillis();

    rig.ingest(arrivingNow(rig, Collections.nCopies(30, "2026-03-14T23:00:00Z")));

    assertThat(days(rig)).containsExactly("2026-03-14=1");
    assertThat(rig.deadLetters()).hasSize(30);
    assertThat(rig.deadLetters().get(0).get("cause").asText())
        .isEqualTo(
            "The record is late: window 2026-03-14 of state 'days' closed at 2026-03-15T13:00:00Z.");
  }

  @Test
  void aRecordThatReachedItsSourceInTimeCountsHoweverLongItWaitsThere() {
    Rig rig = rig(Windows.days(ZoneOffset.UTC).allowedLateness(Duration.ofHours(13)));
    List<Message> batch = new ArrayList<>(arrivingNow(rig, List.of("2026-03-14T23:00:00Z")));
    rig.now += Duration.ofDays(1).toMillis();
    batch.addAll(arrivingNow(rig, List.of("2026-03-14T23:00:00Z")));

    assertThat(rig.ingest(batch).deadLetters()).isEqualTo(1);
    assertThat(days(rig)).containsExactly("2026-03-14=1");
  }

  @Test
  void aWindowPastItsRetentionIsNeverSeenInPart() {
    Rig rig = rig(Windows.days(ZoneOffset.UTC).retention(Duration.ofDays(2)));
    rig.send("2026-03-14T10:00:00Z", "2026-03-15T10:00:00Z");
    Instant forgotten = Instant.parse("2026-03-17T00:00:00Z");
    rig.now = forgotten.toEpochMilli() - 1;
    rig.checkpoint();
    assertThat(days(rig)).containsExactly("2026-03-14=1", "2026-03-15=1");

    rig.now = forgotten.toEpochMilli();

    assertThat(rig.ingest(arrivingNow(rig, List.of("2026-03-14T10:00:00Z"))).deadLetters())
        .isEqualTo(1);
    assertThat(days(rig)).containsExactly("2026-03-15=1");
    assertThat(rig.value("days", "[\"all\",\"2026-03-14\"]")).isEqualTo("null");
    assertThat(Rig.pages(cursor -> rig.queries.export("days", cursor))).hasSize(1);
  }

  @Test
  void withoutALimitHistoryIsAcceptedButAnAbsurdTimeIsNot() {
    Rig rig = rig(Windows.days(ZoneOffset.UTC));

    assertThat(rig.send("1999-12-31T10:00:00Z", "+55000-01-01T00:00:00Z").deadLetters())
        .isEqualTo(1);
    assertThat(days(rig)).containsExactly("1999-12-31=1");
  }

  private static List<Message> arrivingNow(Rig rig, List<String> times) {
    return rig.next(times).stream()
        .map(one -> new Message(one.identity(), rig.now, one.data()))
        .toList();
  }

  private static List<String> names(Windows windows, String time) {
    return windows.containing(Instant.parse(time)).stream().map(Window::name).toList();
  }

  private static List<String> days(Rig rig) {
    return Rig.pages(cursor -> rig.queries.range("days", List.of("all"), null, null, cursor))
        .stream()
        .map(item -> item.at("/key/1").asText() + "=" + item.get("value"))
        .toList();
  }

  private static Rig rig(Windows windows) {
    return new Rig(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .groupBy(line -> "all")
                .window(windows, Instant::parse)
                .persistentAggregate("days", Aggregators.count()));
  }
}
