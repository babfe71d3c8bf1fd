package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.Decoder;
import dev.tine.Decoders;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, a slash stands for a line end and a plus sign separates the records. */
class JsonFramesTest {
  private static final String EVENT =
      "{\"id\":%d,\"note\":\"}{ \\\" ],\\\\\",\"items\":[{\"id\":-1},{\"id\":-2}],\"in\":{\"id\":-3}}";

  private final Decoder<JsonNode> json = Decoders.json(JsonNode.class);

  private static List<String> cut(String text, Framing framing) {
    ByteSource bytes = ByteSource.of(text.getBytes(UTF_8));
    List<String> records = new ArrayList<>();
    JsonFrames.cut(bytes, framing, frame -> records.add(new String(frame.bytes(bytes), UTF_8)));
    return records;
  }

  private static String shown(String row, Framing framing) {
    List<String> records = cut(row.replace('\'', '"').replace('/', '\n'), framing);
    return String.join(" + ", records).replace('"', '\'').replace('\n', '/');
  }

  /** The ids of the records that a decoder would take, with 0 for each that it would refuse. */
  private List<Integer> ids(String text) {
    List<String> records = cut(text, Framing.JSON);
    // A record is cut again when it is sent on or replayed, which must not change it.
    records.forEach(record -> assertThat(cut(record, Framing.JSON)).containsExactly(record));
    return records.stream().map(this::id).toList();
  }

  private int id(String record) {
    try {
      return json.decode(record.getBytes(UTF_8)).path("id").asInt();
    } catch (IllegalArgumentException refused) {
      return 0;
    }
  }

  /**
   * An event with each object inside it on a line of its own, where it looks most like a record.
   */
  private static String indented(int id, String margin) {
    return """
           {
             "id": %d,
             "items": [
               {"id": -1},
               {"id": -2}
             ],
             "in":
               {"id": -3}
           }"""
        .formatted(id)
        .replaceAll("(?m)^", margin);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'a':1}/ {'a':2} //{'a':3}/        | {'a':1} + {'a':2} + {'a':3}
          [{'a':1},{'a':[2,3]} , {'a':','}]  | {'a':1} + {'a':[2,3]} + {'a':','}
          [ ]/[]                             | ``
          {/  'a': {/    'b': 1/  }/}        | {/  'a': {/    'b': 1/  }/}
          {'a':'}{'}{'a':2} {'a':3}          | {'a':'}{'} + {'a':2} + {'a':3}
          [{'a':1}][{'a':2}]{'a':3}          | {'a':1} + {'a':2} + {'a':3}
          [/{'a':1},/{'a':2},/]              | {'a':1} + {'a':2}
          [1,'a,b',null]/2/'c'               | 1 + 'a,b' + null + 2 + 'c'
          """)
  void everyOrdinaryFramingGivesItsRecords(String text, String records) {
    assertThat(shown(text, Framing.JSON)).isEqualTo(records);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [{'a':1},{'a':oops},7 8,{'a':2}]      | {'a':1} + {'a':oops} + 7 8 + {'a':2}
          [{'a':1}{'a':2}]                      | {'a':1} + {'a':2}
          [{'a':1},[{'a':2}]]                   | {'a':1} + [[{'a':2}]]
          [{'a':1},{'a':2},{'a                  | {'a':1} + {'a':2} + {'a
          [{'a':1},{'a':2}                      | {'a':1} + {'a':2} + [
          [{'a':1},/[{'a':2}]                   | {'a':1} + [ + {'a':2}
          [{'a':1},12                           | [{'a':1},12
          [/{'a':1},/{'a':'cu/{'a':2},/{'a':3}/] | {'a':1} + {'a':'cu + {'a':2} + {'a':3}
          {'a':/{'a':1}/{'a':2}                 | {'a': + {'a':1} + {'a':2}
          {'a':1,/{'a':2}/'b':3}/{'a':4}        | {'a':1, + {'a':2} + 'b':3} + {'a':4}
          {'a':1}{'a':2}{'a                     | {'a':1} + {'a':2} + {'a
          {'a':1},'b':2}/{'a':3}                | {'a':1},'b':2} + {'a':3}
          {'a':1},/{'a':2},                     | {'a':1}, + {'a':2},
          [INFO] {'a':1}/oops/{'a':2}           | [INFO] {'a':1} + oops + {'a':2}
          {/  'a': 'cu/}{/  'a': 2/}            | {/  'a': 'cu/} + {/  'a': 2/}
          """)
  void damageIsKeptAndSparesWhatIsWhole(String text, String records) {
    assertThat(shown(text, Framing.JSON)).isEqualTo(records);
  }

  @Test
  void anArrayStaysWholeForAReaderThatMayWantOne() {
    assertThat(shown("[1,2][3]/[/  4/]/[]/[5,/[6]", Framing.JSON_VALUES))
        .isEqualTo("[1,2] + [3] + [/  4/] + [] + [5, + [6]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r", "", " ", "\n\uFEFF", "\n\u001E", "\t\n\n"})
  void anySeparatorWillDo(String separator) {
    assertThat(ids("\uFEFF" + EVENT.formatted(1) + separator + EVENT.formatted(2) + separator))
        .containsExactly(1, 2);
  }

  @Test
  void aLineThatIsCutAnywhereSparesTheNext() {
    String line = EVENT.formatted(9);
    for (int at = 1; at < line.length(); at++) {
      for (String cut : List.of(line.substring(0, at), line.substring(at))) {
        List<Integer> ids = ids(String.join("\n", EVENT.formatted(1), cut, EVENT.formatted(2)));

        assertThat(ids).as(cut).containsExactly(1, 0, 2);
      }
    }
  }

  @Test
  void nothingInsideAnIndentedEventThatIsCutPassesForARecord() {
    String event = indented(9, "");
    for (int at = 1; at < event.length(); at++) {
      String cut = event.substring(0, at);

      assertThat(ids(cut)).as(cut).containsExactly(0);
      assertThat(ids(cut + "\n" + indented(2, ""))).as(cut).containsExactly(0, 2);
    }
  }

  @Test
  void anIndentedElementThatLosesAnyOneCharacterSparesTheOthers() {
    String element = indented(9, "  ");
    for (int at = "  {".length(); at < element.length(); at++) {
      String damaged = element.substring(0, at) + element.substring(at + 1);
      String array = "[\n%s,\n%s,\n%s\n]".formatted(indented(1, "  "), damaged, indented(2, "  "));

      assertThat(ids(array)).as(array).isIn(List.of(1, 0, 2), List.of(1, 9, 2));
    }
  }

  @Test
  void anArrayThatIsCutAnywhereGivesItsWholeElementsAndOneRefusal() {
    String array =
        IntStream.of(1, 2, 3).mapToObj(EVENT::formatted).collect(Collectors.joining(",", "[", "]"));
    for (int at = 1; at < array.length(); at++) {
      int whole = at / (EVENT.formatted(1).length() + 1);
      List<Integer> expected = new ArrayList<>(List.of(1, 2, 3).subList(0, whole));
      expected.add(0);

      assertThat(ids(array.substring(0, at))).as(array.substring(0, at)).isEqualTo(expected);
    }
  }

  @Test
  void nothingButTheFramingIsDroppedFromAnyText() {
    Random random = new Random(1);
    List<String> parts =
        List.of("{", "}", "[", "]", ",", ":", "\"", "\\", "\n", "\n", "\n  ", "x", "{\"id\":1}");
    for (int round = 0; round < 20_000; round++) {
      String text =
          random
              .ints(round % 16, 0, parts.size())
              .mapToObj(parts::get)
              .collect(Collectors.joining());
      List<String> records = cut(text, Framing.JSON);

      assertThat(String.join("", records).replaceAll("[\\s,\\[\\]]", ""))
          .as(text)
          .isEqualTo(text.replaceAll("[\\s,\\[\\]]", ""));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[",
        "[\n",
        "{\"a\":\n",
        "[1,\n",
        "[{},\n",
        "{},",
        "{}",
        "[]",
        "[{",
        "\"",
        "\"a\n",
        " ",
        "{\n ",
        "[\n{\"a\":[\n",
        "}{",
        "\n}{",
        "x\n",
        "[\n]\n,\n",
        "[\n {x\n]",
        "1\n \n"
      })
  void theWorkGrowsInStepWithTheText(String unit) {
    for (String end : List.of("", "]".repeat(2_000), "\n]".repeat(2_000))) {
      byte[] text = (unit.repeat(5_000) + end).getBytes(UTF_8);
      ByteSource bytes = ByteSource.of(text);
      AtomicLong reads = new AtomicLong();

      JsonFrames.cut(
          offset -> {
            reads.incrementAndGet();
            return bytes.at(offset);
          },
          Framing.JSON,
          frame -> {});

      assertThat(reads.get()).isLessThan(40L * text.length);
    }
  }
}
