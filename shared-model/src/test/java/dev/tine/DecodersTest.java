package dev.tine;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tine.internal.Limits;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecodersTest {
  private enum Unit {
    CALL,
    BYTE
  }

  private record Item(int count) {}

  private record Event(
      @JsonProperty("event_id") String id,
      long calls,
      BigDecimal price,
      Instant time,
      LocalDate day,
      Unit unit,
      Double ratio,
      List<Item> items) {
    Event {
      if ("".equals(id)) {
        throw new IllegalArgumentException("'event_id' is empty.");
      }
    }
  }

  private record Flag(boolean on) {}

  public static final class Bean {
    public long calls;
  }

  private final Decoder<Event> events = Decoders.json(Event.class);

  private static byte[] bytes(String json) {
    return json.replace('\'', '"').getBytes(UTF_8);
  }

  @Test
  void textDropsOneLeadingByteOrderMarkAndRefusesOtherEncodings() {
    assertThat(Decoders.text().decode(bytes("\uFEFFé\uFEFF"))).isEqualTo("é\uFEFF");
    assertThatThrownBy(() -> Decoders.text().decode(new byte[] {'c', 'a', 'f', (byte) 0xE9, ' '}))
        .hasMessage("The text is not UTF-8: see the byte at offset 3.");
    assertThat(Decoders.bytes().decode(new byte[] {-1})).containsExactly(-1);
  }

  @Test
  void jsonIsReadExactlyAndUnknownFieldsAreIgnored() {
    Event event =
        events.decode(
            bytes(
                "\uFEFF{'event_id':'e','calls':9007199254740993,'price':0.10000000000000000001,"
                    + "'time':'2026-03-01T12:00:00+02:00','extra':{'a':[1]},'unit':'CALL'}\r\n"));

    assertThat(event)
        .isEqualTo(
            new Event(
                "e",
                9007199254740993L,
                new BigDecimal("0.10000000000000000001"),
                Instant.parse("2026-03-01T10:00:00Z"),
                null,
                Unit.CALL,
                null,
                null));
  }

  @ParameterizedTest
  @ValueSource(strings = {"300", "300.0", "3e2", "'300'"})
  void aWholeNumberMayBeSpelledInAnyExactWay(String number) {
    assertThat(events.decode(bytes("{'calls':" + number + "}")).calls()).isEqualTo(300);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-01T10:00:00Z",
        "2026-03-01t10:00:00.000z",
        "2026-03-01T10:00Z",
        "2026-03-01T12:00:00+02:00",
        "2026-03-01T12:00:00+0200",
        "2026-03-01T15:30:00+0530",
        "2026-03-01T10:00:00+0000",
        "2026-03-01 12:00:00+02",
        "2026-03-01 06:30:00.000000-03:30",
        "2026-03-01 12:00:00 +0200"
      })
  void aTimeMayBeSpelledInAnyWayThatHasAnOffset(String time) {
    record Moments(Instant instant, OffsetDateTime offset, ZonedDateTime zoned) {}
    String json = "{'instant':'%1$s','offset':'%1$s','zoned':'%1$s'}".formatted(time);

    Moments times = Decoders.json(Moments.class).decode(bytes(json));

    assertThat(List.of(times.instant(), times.offset().toInstant(), times.zoned().toInstant()))
        .containsOnly(Instant.parse("2026-03-01T10:00:00Z"));
  }

  @Test
  void aZoneIsKeptAndALeapSecondStaysInItsDay() {
    record Moments(ZonedDateTime zoned, Instant leap) {}
    String zoned = "2026-03-01T11:00:00+01:00[Europe/Paris]";
    String json = "{'zoned':'%s','leap':'2016-12-31T23:59:60Z'}".formatted(zoned);

    assertThat(Decoders.json(Moments.class).decode(bytes(json)))
        .isEqualTo(new Moments(ZonedDateTime.parse(zoned), Instant.parse("2016-12-31T23:59:59Z")));
  }

  @Test
  void aTimeMayHaveAPatternOfItsOwn() {
    record Line(@JsonFormat(pattern = "dd/MM/yyyy:HH:mm:ss Z") Instant time) {}

    assertThat(Decoders.json(Line.class).decode(bytes("{'time':'01/03/2026:12:00:00 +0200'}")))
        .isEqualTo(new Line(Instant.parse("2026-03-01T10:00:00Z")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {}                                     | Field 'calls' is missing or null.
          {'calls':null}                         | Field 'calls' is missing or null.
          {'calls':''}                           | Field 'calls' must be a whole number of 64 bits.
          {'calls':1.5}                          | Field 'calls' must be a whole number
          {'calls':true}                         | Field 'calls' must be a whole number
          {'calls':[1]}                          | Field 'calls' must be a whole number
          {'calls':9223372036854775808}          | Field 'calls' must be a whole number
          {'calls':1,'price':'1,5'}              | Field 'price' must be a decimal number.
          {'calls':1,'price':1e999999999}        | Field 'price' has an exponent that is out of range.
          {'calls':1,'ratio':1e999}              | Field 'ratio' must be a finite number.
          {'calls':1,'time':1772359200000}       | Field 'time' must be ISO 8601 text
          {'calls':1,'time':'1772359200'}        | Field 'time' must be ISO 8601 text
          {'calls':1,'time':'2026-03-01T10:00'}  | Field 'time' must be a time with an offset
          {'calls':1,'time':'2026-03-01 10:00:00'} | Field 'time' must be a time with an offset
          {'calls':1,'time':'2026-02-30 10:00Z'} | Field 'time' must be a time with an offset
          {'calls':1,'day':20260301}             | Field 'day' must be ISO 8601 text
          {'calls':1,'unit':1}                   | Field 'unit' must be one of [CALL, BYTE].
          {'calls':1,'unit':'1'}                 | Field 'unit' must be one of [CALL, BYTE].
          {'calls':1,'items':[{'count':1},{}]}   | Field 'items[1].count' is missing or null.
          {'calls':1,'event_id':{}}              | Field 'event_id' must be text.
          {'calls':1,'event_id':''}              | The record is refused: 'event_id' is empty.
          {'calls':1,'calls':2}                  | Duplicate field 'calls'
          {'calls':1,'x':{'a':1,'a':2}}          | Duplicate field 'a'
          {'calls':1} {'calls':2}                | goes on after its JSON value
          {'calls':1}x                           | not valid JSON near character
          {'calls':1                             | it is cut short.
          [{'calls':1}]                          | The record must be a JSON object.
          null                                   | The record is null.
          ` `                                    | The record is empty
          """)
  void whatCouldBeMisreadIsRefusedWithItsCause(String json, String cause) {
    assertThatThrownBy(() -> events.decode(bytes(json)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aMissingBooleanIsNotFalse() {
    assertThatThrownBy(() -> Decoders.json(Flag.class).decode(bytes("{}")))
        .hasMessage("Field 'on' must be true or false.");
  }

  @Test
  void aClassThatCannotTellMissingFromZeroIsRefusedAtOnce() {
    assertThatThrownBy(() -> Decoders.json(Bean.class))
        .hasMessageContaining("a missing 'calls' would be read as 0");
  }

  @Test
  void aTimeTypeThatWouldGuessAtUnitsAndZonesIsRefusedAtOnce() {
    record Dated(Date time) {}

    assertThatThrownBy(() -> Decoders.json(Dated.class)).hasMessageContaining("Use an Instant");
  }

  @Test
  void nestingIsLimitedEvenInUnknownFields() {
    IntFunction<byte[]> nested =
        depth -> bytes("{'calls':1,'x':" + "[".repeat(depth - 1) + "]".repeat(depth - 1) + "}");

    assertThat(events.decode(nested.apply(Limits.JSON_DEPTH)).calls()).isEqualTo(1);
    assertThatThrownBy(() -> events.decode(nested.apply(Limits.JSON_DEPTH + 1)))
        .hasMessageContaining("nesting depth (65) exceeds the maximum allowed (64)");
  }

  /** Stored event ids hold a hash of these bytes, so they must never change. */
  @Test
  void theCanonicalFormIsFixed() {
    assertThat(events.canonical(bytes(" {'b':[100,1.50,-0.0,null],'a':'é\\u0041\\/','B':true}")))
        .asString(US_ASCII)
        .isEqualTo("{\"B\":true,\"a\":\"\\u00E9A/\",\"b\":[1E+2,1.5,0,null]}");
  }

  @Test
  void respellingARecordChangesNeitherItsValueNorItsCanonicalForm() {
    Random random = new Random(1);
    for (int round = 0; round < 1_000; round++) {
      long calls = random.nextLong();
      BigDecimal price = BigDecimal.valueOf(random.nextLong(), random.nextInt(40) - 20);
      byte[] record = respell(calls, price, random);

      assertThat(events.decode(record).calls()).isEqualTo(calls);
      assertThat(events.decode(record).price()).isEqualByComparingTo(price);
      assertThat(events.canonical(record))
          .isEqualTo(events.canonical(respell(calls, price, random)))
          .isNotEqualTo(events.canonical(respell(calls, price.add(price.ulp()), random)));
    }
  }

  private static byte[] respell(long calls, BigDecimal price, Random random) {
    BigDecimal padded = price.setScale(price.scale() + random.nextInt(3));
    List<String> fields =
        Arrays.asList(
            "'calls':" + calls + (random.nextBoolean() ? "" : ".0"),
            "'price' :"
                + (random.nextBoolean() ? padded.toPlainString() : padded.toEngineeringString()),
            random.nextBoolean() ? "'event_id':'é'" : "'event_id':'\\u00e9'");
    Collections.shuffle(fields, random);
    return bytes("{" + String.join(random.nextBoolean() ? "," : " ,\r\n\t", fields) + "}");
  }

  @Test
  void aDamagedRecordIsReadOrRefusedInOneShortSentence() {
    byte[] record =
        bytes(
            "{'event_id':'e','calls':12,'price':0.5e1,'time':'2026-03-01T10:00:00Z','day':'2026-03-01','unit':'CALL','items':[{'count':1}]}");

    assertThat(Damage.refusals(record, events::decode))
        .isNotEmpty()
        .allMatch(cause -> cause.length() < 250);
    assertThat(Damage.refusals(record, events::canonical)).isNotEmpty();
  }
}
