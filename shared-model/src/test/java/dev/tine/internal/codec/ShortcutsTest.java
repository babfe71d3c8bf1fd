package dev.tine.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.Decoders;
import dev.tine.Spelling;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Each quick way to read or write the usual input gives what the general way gives. */
class ShortcutsTest {
  private static final String DOCUMENT =
      """
      {"id":"a-1","b":[100,-0,1.50,2e3,-7,null,true,false,{}],"é":"x\\"\\n😀","a":{"z":[],"y":9007199254740993}}\
      """;
  private static final String PLAIN =
      """
      {"id":"a-1", "b":[100,0,1.50,-7,null,true,false,{}],"a":{"z":[],"y":123456789012345678,"x":-0.25,"xy":1.5E9}}\
      """;

  /** With this after it, a text is too long to be plain. */
  private static final String PADDING = " ".repeat(8 << 10);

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
      byte[] bytes = damage(PLAIN, "019abyz-+.eE\"\\,:{}[] \n\t\0\u007fé").getBytes(UTF_8);
      PlainJson found = PlainJson.of(bytes);
      if (found != null) {
        JsonNode tree = found.tree();
        plain++;
        JsonNode expected = (JsonNode) json.read(json.readerFor(JsonNode.class), bytes);
        assertThat(tree).isEqualTo(expected).hasToString(expected.toString());
        assertThat(PlainCanonical.of(found, field -> true))
            .isEqualTo(CanonicalJson.of(expected, json));
      }
    }
    assertThat(plain).isGreaterThan(1_000);
  }

  record Scalars(
      String a,
      long b,
      @Nullable Integer c,
      boolean d,
      BigDecimal e,
      Instant f,
      Optional<Instant> g,
      Optional<String> h) {
    Scalars {
      if (b == 1) {
        throw new IllegalArgumentException("Not one.");
      }
    }
  }

  record One(String a) {
    /** Jackson takes such a method for a creator. */
    public static One valueOf(String text) {
      return new One(text + text);
    }
  }

  private record Renamed(@JsonProperty("b") String a) {}

  @JsonIgnoreProperties("a")
  private interface Ignoring {}

  private record Inheriting(String a) implements Ignoring {}

  @Test
  void aPlainRecordIsTheOneThatJacksonReads() {
    String whole =
        """
        {"a":"x y","b":10,"c":214748364,"d":true,"e":1.50,"f":"2026-03-01T10:00:00Z","g":null,"h":"1"}\
        """;
    List<StrictJson> readers =
        Arrays.stream(Spelling.values())
            .map(one -> new StrictJson(TimeRules.OFFSET_ONLY, one))
            .toList();
    for (Class<?> type : List.of(Scalars.class, One.class)) {
      PlainRecord<?> lenient = new PlainRecord<>(type, true);
      JsonCodec<?> codec = new JsonCodec<>(type);
      int plain = 0;
      for (int i = 0; i < 5_000; i++) {
        String text = damage(whole, "019abcghz-.E\" ");
        Object read = lenient.read(text.getBytes(UTF_8));
        if (read != null) {
          plain++;
          StrictJson strict = readers.get(i % readers.size());
          assertThat(read)
              .as(text)
              .isEqualTo(strict.read(strict.readerFor(type), text.getBytes(UTF_8)));
          assertThat(outcome(() -> codec.decode(text.getBytes(UTF_8))))
              .as(text)
              .isEqualTo(outcome(() -> codec.decode((text + PADDING).getBytes(UTF_8))));
        }
      }
      assertThat(plain).isGreaterThan(500);
    }
  }

  @Test
  void aStoredRecordMayLackAField() {
    JsonCodec<Scalars> codec = new JsonCodec<>(Scalars.class);
    String text = "{\"b\":2,\"d\":false}";

    assertThat(codec.decode(text.getBytes(UTF_8)))
        .isEqualTo(codec.decode((text + PADDING).getBytes(UTF_8)));
  }

  @Test
  void aRecordWithAnnotationsIsLeftToJackson() {
    byte[] text = "{\"a\":\"1\",\"b\":\"2\"}".getBytes(UTF_8);

    assertThat(Decoders.json(Renamed.class).decode(text).a()).isEqualTo("2");
    assertThat(Decoders.json(Inheriting.class).decode(text).a()).isNull();
  }

  @Test
  void aPlainCloudEventIsReadAsAnyOther() {
    String whole =
        """
        {"specversion":"1.0","id":"1","source":"s","type":"t","subject":"c", "traceparent":"p",\
        "time":"2026-03-01T10:00:00.250Z","datacontenttype":"j","x":"","data":{"b":10,"a":"m"}}\
        """;
    for (Class<?> type : List.of(One.class, JsonNode.class)) {
      for (boolean onArrival : List.of(false, true)) {
        CloudEventDecoder<?> decoder =
            new CloudEventDecoder<>(type, TimeRules.OFFSET_ONLY, Spelling.NORMALIZED, onArrival);
        Function<String, Object> read =
            text -> {
              Decoded<?> event = decoder.read(text.getBytes(UTF_8));
              return List.of(event.tuple(), new String(event.canonical().get(), UTF_8));
            };
        for (int i = 0; i < 1_500; i++) {
          String text = damage(whole, "019adz-.\" ");
          if (PlainJson.of(text.getBytes(UTF_8)) != null) {
            assertThat(outcome(() -> read.apply(text)))
                .as(text)
                .isEqualTo(outcome(() -> read.apply(text + PADDING)));
          }
        }
      }
    }
  }

  private static Object outcome(Supplier<?> reading) {
    try {
      return reading.get();
    } catch (IllegalArgumentException e) {
      return String.valueOf(e.getMessage());
    }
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
