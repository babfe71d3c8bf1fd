package dev.tine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimesTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  private record Event(Instant time) {}

  private static byte[] bytes(String json) {
    return json.replace('\'', '"').getBytes(UTF_8);
  }

  private static Instant read(Times times, String time) {
    return Decoders.json(Event.class, times).decode(bytes("{'time':" + time + "}")).time();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SECONDS      | 1775001599.9999999           | 2026-03-31T23:59:59.999999900Z
          SECONDS      | 1775001599.99999999999999    | 2026-03-31T23:59:59.999999999Z
          SECONDS      | '1775001600'                 | 2026-04-01T00:00:00Z
          SECONDS      | 1.7750016e9                  | 2026-04-01T00:00:00Z
          SECONDS      | -0.0000000001                | 1969-12-31T23:59:59.999999999Z
          MILLISECONDS | 1775001599999.9999           | 2026-03-31T23:59:59.999999900Z
          NANOSECONDS  | 1775001599999999999          | 2026-03-31T23:59:59.999999999Z
          SECONDS      | '2026-03-01T12:00:00+02:00'  | 2026-03-01T10:00:00Z
          """)
  void aCountSince1970IsReadExactlyAndNeverRoundedUp(TimeUnit unit, String time, Instant meant) {
    assertThat(read(Times.epoch(unit), time)).isEqualTo(meant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          '2026-03-01T11:00:00'       | 2026-03-01T10:00:00Z
          '2026-07-01 12:00'          | 2026-07-01T10:00:00Z
          '2026-03-01 11:00:00.25'    | 2026-03-01T10:00:00.250Z
          '2026-03-01T11:00:00Z'      | 2026-03-01T11:00:00Z
          '2026-03-01T11:00:00-01:00' | 2026-03-01T12:00:00Z
          """)
  void theZoneAppliesOnlyToATimeWithNoOffset(String time, Instant meant) {
    assertThat(read(Times.local(BERLIN), time)).isEqualTo(meant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1775001600000         | is outside the years 1 to 9999 as a number of seconds since 1970
          1e999999999           | has an exponent that is out of range
          '1.2.3'               | must be a number of seconds since 1970
          '2026-03-29T02:30:00' | needs an offset, since clocks in Europe/Berlin skip 2026-03-29T02:30
          '2026-10-25T02:30:00' | clocks in Europe/Berlin show 2026-10-25T02:30 twice
          '2026-02-30T10:00:00' | must be a valid time
          '2026-03-01'          | must be a time with an offset
          true                  | must be ISO 8601 text
          """)
  void aTimeThatNamesNoSingleInstantIsRefused(String time, String cause) {
    assertThatThrownBy(() -> read(Times.epoch(SECONDS).orLocal(BERLIN), time))
        .hasMessageStartingWith("Field 'time' ")
        .hasMessageContaining(cause);
  }

  @Test
  void aUnitGivesNoZoneAndAZoneGivesNoUnit() {
    assertThatThrownBy(() -> read(Times.epoch(SECONDS), "'2026-03-01T10:00:00'"))
        .hasMessageContaining("with an offset");
    assertThatThrownBy(() -> read(Times.local(BERLIN), "1775001600"))
        .hasMessageContaining("Times.epoch(unit)");
  }

  @Test
  void theRulesReachEveryKindOfInstantAtAnyDepth() {
    record Many(OffsetDateTime offset, ZonedDateTime zoned, List<Instant> list) {}

    assertThat(
            Decoders.json(Many.class, Times.epoch(SECONDS).orLocal(BERLIN))
                .decode(bytes("{'offset':60,'zoned':'2026-03-01 11:00','list':[1]}")))
        .isEqualTo(
            new Many(
                OffsetDateTime.parse("1970-01-01T00:01Z"),
                ZonedDateTime.parse("2026-03-01T11:00+01:00[Europe/Berlin]"),
                List.of(Instant.ofEpochSecond(1))));
  }

  @Test
  void digitsForAFieldWithAPatternAreNotACountSince1970() {
    record Stamped(@JsonFormat(pattern = "yyyyMMddHHmmss", timezone = "UTC") Instant time) {}
    Decoder<Stamped> decoder = Decoders.json(Stamped.class, Times.epoch(MILLISECONDS));

    assertThatThrownBy(() -> decoder.decode(bytes("{'time':'20260301100000'}")))
        .hasMessageContaining("must be ISO 8601 text");
  }

  @Test
  void theRulesLeaveTheCanonicalFormAlone() {
    byte[] record = bytes("{'time':'2026-03-01 11:00'}");

    assertThat(Decoders.json(Event.class, Times.local(BERLIN)).canonical(record))
        .isEqualTo(Decoders.json(Event.class).canonical(record));
  }
}
