package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Each quick way to read or write the usual input gives what the general way gives. */
class ShortcutsTest {
  private static final String DOCUMENT =
      """
      {"id":"a-1","b":[100,-0,1.50,2e3,-7,null,true,false,{}],"é":"x\\"\\n😀","a":{"z":[],"y":9007199254740993}}\
      """;
  private static final String PLAIN =
      """
      {"id":"a-1", "b":[100,0,1.50,-7,null,true,false,{}],"a":{"z":[],"y":123456789012345678,"x":-0.25}}\
      """;

  private final Random random = new Random(1);
  private final StrictJson json = new StrictJson();

  @Test
  void timesAreReadAndWrittenAsTheJdkDoes() {
    for (int i = 0; i < 5_000; i++) {
      int unit = (int) Math.pow(10, random.nextInt(10));
      Instant time =
          Instant.ofEpochSecond(
              random.nextLong(-62_135_000_000L, 253_402_000_000L),
              (long) random.nextInt(1_000_000_000) / unit * unit);
      ZoneOffset offset = ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 57) * (i % 2));
      String text = DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atOffset(offset));
      assertThat(IsoTime.usual(text)).as(text).isEqualTo(time);
      assertThat(IsoTime.plain(time, text)).isEqualTo(time.toString());
      assertThat(IsoTime.format(time)).isEqualTo(time.toString());
    }
    for (Instant time :
        List.of(Instant.MIN, Instant.MAX, Instant.ofEpochSecond(253_402_300_800L))) {
      assertThat(IsoTime.parse(IsoTime.format(time))).isEqualTo(time);
    }
  }

  @Test
  void aDamagedTimeIsTakenOnlyIfTheJdkTakesIt() {
    for (int i = 0; i < 20_000; i++) {
      String text =
          damage(
              i % 2 == 0 ? "2024-02-29T23:59:50.25Z" : "2026-12-31T20:00:00-05:30",
              "01234569:-+.TZ ");
      Instant time = IsoTime.usual(text);
      if (time != null) {
        assertThat(time).as(text).isEqualTo(Instant.parse(text));
      }
    }
  }

  @Test
  void canonicalJsonIsWhatJacksonWritesOfTheSortedTree() {
    int valid = 0;
    for (int i = 0; i < 3_000; i++) {
      JsonNode tree;
      try {
        tree = json.tree(damage(DOCUMENT, "019az/ \u007f\u00a0").getBytes(UTF_8));
      } catch (IllegalArgumentException e) {
        continue;
      }
      valid++;
      assertThat(CanonicalJson.of(tree, json)).isEqualTo(json.write(sorted(tree)));
    }
    assertThat(valid).isGreaterThan(300);
  }

  @Test
  void plainJsonIsTheTreeThatJacksonReads() {
    int plain = 0;
    for (int i = 0; i < 20_000; i++) {
      byte[] bytes = damage(PLAIN, "019abyz-+.eE\"\\,:{}[] \n\t\0é").getBytes(UTF_8);
      JsonNode tree = PlainJson.tree(bytes);
      if (tree != null) {
        plain++;
        JsonNode expected = (JsonNode) json.read(json.readerFor(JsonNode.class), bytes);
        assertThat(tree).isEqualTo(expected).hasToString(expected.toString());
      }
    }
    assertThat(plain).isGreaterThan(1_000);
  }

  @Test
  void aMessageStaysWholeOnlyIfItHoldsNoSecondValue() {
    for (int i = 0; i < 5_000; i++) {
      byte[] message = damage(DOCUMENT + (i % 2 == 0 ? "" : "{}"), "\"\\{}[],\n ").getBytes(UTF_8);
      List<Frame> frames = new ArrayList<>();
      JsonFrames.cut(ByteSource.of(message), Framing.JSON, frames::add);
      if (frames.size() > 1 && frames.stream().anyMatch(one -> one.kind() == Frame.Kind.VALUE)) {
        assertThat(JsonEnvelope.values(message, Framing.JSON)).hasSameSizeAs(frames);
      }
    }
  }

  /** Adds, replaces or removes up to two characters. */
  private String damage(String text, String alphabet) {
    StringBuilder out = new StringBuilder(text);
    for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
      int at = random.nextInt(out.length());
      int from = random.nextInt(alphabet.length());
      out.replace(
          at,
          at + random.nextInt(2),
          alphabet.substring(from, from + Math.min(1, random.nextInt(4))));
    }
    return out.toString();
  }

  private static JsonNode sorted(JsonNode node) {
    if (node.isObject()) {
      Map<String, JsonNode> fields = new TreeMap<>();
      node.forEachEntry((name, value) -> fields.put(name, sorted(value)));
      return new ObjectNode(JsonNodeFactory.instance, fields);
    }
    if (node.isArray()) {
      ArrayNode elements = JsonNodeFactory.instance.arrayNode();
      node.forEach(element -> elements.add(sorted(element)));
      return elements;
    }
    return node.isNumber() ? new DecimalNode(node.decimalValue().stripTrailingZeros()) : node;
  }
}
