package dev.tine.meters;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tine.meters.internal.file.MeterFileReader;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MeterFileTest {
  private static final String TOKENS =
      """
      meters:
        - slug: tokens
          eventType: prompt
          aggregation: SUM
          valueProperty: $.tokens
      """;

  @Test
  void readsEveryFieldOfAMeterAndOfTheFile() {
    MeterFile file =
        MeterFile.parse(
            """
            name: llm
            meters:
              - slug: storage
                name: Storage
                description: Gigabytes in use
                eventType: disk
                eventFrom: 2026-03-15T09:00:00+01:00
                aggregation: TIME_WEIGHTED
                timeUnit: DAY
                valueProperty: $.disks[0].gb
                skipMissing: true
                groupBy: {zone: $.zone, class: "$['disk class']"}
                where:
                  $.cached: False
                  $.country: ["NO", 47, 0.5, "010", ""]
            ids: by-subject
            history: 400d
            """);

    assertThat(file.name()).isEqualTo("llm");
    assertThat(file.ids()).isEqualTo(MeterFile.Ids.BY_SUBJECT);
    assertThat(file.history()).isEqualTo(Duration.ofDays(400));
    Meter meter = file.meters().get(0);
    assertThat(meter.eventFrom()).contains(Instant.parse("2026-03-15T08:00:00Z"));
    assertThat(meter.timeUnit()).isEqualTo(ChronoUnit.DAYS);
    assertThat(meter.skipMissing()).isTrue();
    assertThat(meter.name()).contains("Storage");
    assertThat(meter.description()).contains("Gigabytes in use");
    assertThat(meter.valueProperty()).contains(Property.of("$['disks'][0]['gb']"));
    assertThat(meter.groupBy().keySet()).containsExactly("class", "zone");
    assertThat(meter.where())
        .isEqualTo(
            Map.of(
                Property.of("$.cached"), Set.of("false"),
                Property.of("$.country"), Set.of("NO", "47", "0.5", "010", "")));
  }

  static Stream<byte[]> savedFiles() {
    return Stream.of(
        TOKENS.replace("\n", "\r\n").getBytes(UTF_8),
        ("\uFEFF" + TOKENS).getBytes(UTF_8),
        TOKENS.getBytes(UTF_16),
        ("---\n# Ours\n" + TOKENS.replace("\n", "  \n\n") + "...\n").getBytes(UTF_8),
        TOKENS
            .replace("prompt", "prompt\u00A0")
            .replace("$.tokens", "$.tokens\u00A0")
            .strip()
            .getBytes(UTF_8),
        (TOKENS + "    groupBy:\nprices:\n").getBytes(UTF_8),
        TOKENS.replace("eventType: prompt", "<<: {eventType: prompt, slug: x}").getBytes(UTF_8),
        """
        {"meters": [{"slug": "tokens", "eventType": "prompt", "aggregation": "SUM",
          "valueProperty": "$.tokens", "eventFrom": null}]}"""
            .getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(strings = {"T03:30:00Z", "T09:00:00+05:30", " 09:00:00+0530", "T01:30-02"})
  void aTimeHasAnyOffsetThatAnEventsMay(String time) {
    assertThat(
            MeterFile.parse(TOKENS + "    eventFrom: 2026-03-15" + time)
                .meters()
                .get(0)
                .eventFrom())
        .contains(Instant.parse("2026-03-15T03:30:00Z"));
  }

  @ParameterizedTest
  @MethodSource("savedFiles")
  void aFileAsUsersSaveItReadsAsACleanOne(byte[] saved) {
    assertThat(MeterFileReader.read(saved, note -> {})).isEqualTo(MeterFile.parse(TOKENS));
  }

  static Stream<Arguments> mistakes() {
    String where = TOKENS + "    where:\n      ";
    return Stream.of(
        arguments("", "Line 1: The file is empty"),
        arguments("- a", "Line 1: The file must be a mapping"),
        arguments("meters: []", "Line 1: 'meters' must be a list of meters"),
        arguments(TOKENS.replace("- ", "  "), "Line 1: 'meters' must be a list of meters"),
        arguments(
            TOKENS.replace("eventType", "event_type"),
            "Line 3: There is no field 'event_type' here. Did you mean 'eventType'?"),
        arguments(TOKENS + "price: []", "Line 6: There is no field 'price' here. Did you mean 'p"),
        arguments(
            TOKENS.replace("SUM", "sum"),
            "Line 4: 'aggregation' must be an aggregation, but it is sum. Did you mean 'SUM'?"),
        arguments(TOKENS.replace("SUM", "TOTAL"), "Choose from: COUNT, SUM, AVG"),
        arguments(TOKENS.replace("SUM", "COUNT"), "Line 5: COUNT reads no value"),
        arguments(TOKENS.replace("$.tokens", ""), "Line 2: A meter with SUM needs a valueProperty"),
        arguments(
            TOKENS.replace("$.", ""), "Line 5: 'tokens' is not a JSON path. Did you mean '$."),
        arguments(TOKENS.replace("$.", "$.."), "Line 5: The path '$..tokens' must lead to one"),
        arguments(TOKENS.replace("$.", "$.a[*]."), "must lead to one value"),
        arguments(TOKENS.replace("$.", "$.a[?(@.b==[1])]."), "must lead to one value"),
        arguments(TOKENS.replace("$.", "$.a[-1]."), "must lead to one value"),
        arguments(TOKENS.replace("$.tokens", "$.a.length()"), "must lead to one value"),
        arguments(TOKENS.replace("$.", "$.input "), "as $['a name']"),
        arguments(TOKENS.replace("prompt", "2024"), "is 2024. Put it in quotation marks."),
        arguments(TOKENS.replace("prompt", "“prompt”"), "Line 3: These quotation marks"),
        arguments(TOKENS.replace("    agg", "\tagg"), "Line 4: This is not valid YAML"),
        arguments(TOKENS.replace("    agg", "   agg"), "Line 4: This is not valid YAML"),
        arguments(TOKENS + "    eventFrom: 2026-02-30T09:00:00Z", "is not a day in UTC or a time"),
        arguments(TOKENS + "---\n" + TOKENS, "Line 6: This is not valid YAML"),
        arguments(TOKENS + "    slug: other", "Line 6: 'slug' is also on line 2."),
        arguments(TOKENS + TOKENS.substring(8), "Line 6: The slug 'tokens' is also on line 2."),
        arguments(TOKENS + "    timeUnit: DAY", "Line 6: Only TIME_WEIGHTED"),
        arguments(TOKENS + "    skipMissing: yes", "Line 6: 'skipMissing' must be true or false"),
        arguments(TOKENS + "    eventFrom: 03/04/2026", "Line 6: '03/04/2026' is not a day"),
        arguments(TOKENS + "    groupBy: [model]", "Line 6: 'groupBy' must be names with their"),
        arguments(TOKENS + "    groupBy: {subject: $.s}", "cannot be named 'subject'"),
        arguments(where + "$.cached: no", "Line 7: no may be a boolean or text. Write false, or"),
        arguments(where + "$.code: 010", "Line 7: 010 may be a number or text."),
        arguments(where + "$.code: 1e3", "Write 1000, or \"1e3\" for the text."),
        arguments(where + "$.version: 1.10", "Write 1.1, or \"1.10\" for the text."),
        arguments(where + "$.model: large, small", "Line 7: large, small may be one value or"),
        arguments(TOKENS.replace("$.", "$.data."), "Line 5: A path starts inside the event's data"),
        arguments(TOKENS.replace("n: ", "n:\u00A0"), "Line 4 has a no-break space."),
        arguments("```yaml\n" + TOKENS + "```", "Line 1 is Markdown's fence"),
        arguments(where + "$.model:", "Line 7: '$.model' must be a value"),
        arguments(where + "$.model: !large x", "Line 7: A ! starts a tag"),
        arguments(where + "$.a: 1\n      $['a']: 2", "Line 8: An earlier condition"),
        arguments(TOKENS + "currency: ABC", "Line 6: ABC is not a currency"),
        arguments(TOKENS + "closeAfter: 3", "Line 6: 'closeAfter' must be a number of days"),
        arguments(TOKENS + "prices: [{meter: tokens, unit: 010}]", "'unit' must be a number"),
        arguments(TOKENS + "prices: [{meter: tokens, per: 1,000}]", "a number with no commas"),
        arguments(TOKENS + "prices: [{meter: tokens, unit:2}]", "a space after the colon"),
        arguments("meters: &m [*m]", "too large or too deep"),
        arguments("#".repeat(1 << 21), "at most 1 MiB"),
        arguments(
            "meters:\n" + numbered(101, "- {slug: m%d, eventType: t, aggregation: COUNT}\n"),
            "Line 1: 'meters' may have at most 100."),
        arguments(
            TOKENS + "    groupBy:\n" + numbered(11, "      g%d: $.g\n"),
            "Line 6: 'groupBy' may have at most 10."));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("mistakes")
  void aMistakeIsRefusedWithItsLineAndMend(String yaml, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> MeterFile.parse(yaml))
        .withMessageContaining(message);
  }

  @Test
  void aFileInAnotherEncodingIsRefused() {
    byte[] latin = TOKENS.replace("prompt", "requête").getBytes(ISO_8859_1);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> MeterFileReader.read(latin, note -> {}))
        .withMessageContaining("not UTF-8");
  }

  @Test
  void aConfigurationOfOpenMeterIsReadForItsMeters() {
    String config = "address: 127.0.0.1:8888\n" + TOKENS + "    windowSize: MINUTE\nsink: {a: 1}";
    List<String> notes = new ArrayList<>();

    assertThat(MeterFileReader.read(config.getBytes(UTF_8), notes::add))
        .isEqualTo(MeterFileReader.readChecked(config.getBytes(UTF_8)))
        .isEqualTo(MeterFile.parse(TOKENS));
    assertThat(notes)
        .containsExactly(
            "Left out these sections of OpenMeter's: address, sink.",
            "Left out these fields of OpenMeter's meters: windowSize.");
  }

  private static String numbered(int count, String line) {
    return IntStream.range(0, count).mapToObj(line::formatted).collect(Collectors.joining());
  }
}
