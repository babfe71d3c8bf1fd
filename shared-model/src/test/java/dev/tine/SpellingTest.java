package dev.tine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpellingTest {
  private record Named(String name) {}

  private record Nested(Optional<String> maybe, List<String> tags, Map<String, Long> counts) {}

  private static byte[] bytes(String json) {
    return json.replace('\'', '"').getBytes(UTF_8);
  }

  private static String name(Decoder<Named> decoder, String value) {
    return decoder.decode(bytes("{'name':" + value + "}")).name();
  }

  private static byte[] event(String subject) {
    return bytes(
        "{'specversion':'1.0','id':'1','source':'a','type':'t','subject':" + subject + "}");
  }

  /** The JSON, its text as written, its plain spelling, and the cause of its refusal. */
  static List<Arguments> oddSpellings() {
    return List.of(
        Arguments.of("'Zoe\u0308'", "Zoe\u0308", "Zo\u00eb", "NFC"),
        Arguments.of("'\u1112\u1161\u11ab'", "\u1112\u1161\u11ab", "\ud55c", "NFC"),
        Arguments.of("'acme\u00a0'", "acme\u00a0", "acme", "U+00A0"),
        Arguments.of("' \u200bacme'", " \u200bacme", "acme", "U+200B"),
        Arguments.of("'\ufeffacme'", "\ufeffacme", "acme", "U+FEFF"),
        Arguments.of("70.0", "70.0", "70", "is the number 70.0"),
        Arguments.of("1.50", "1.50", "1.5", "is the number 1.50"),
        Arguments.of("7E+1", "7E+1", "70", "is the number 7E+1"));
  }

  @ParameterizedTest
  @MethodSource("oddSpellings")
  void aSecondSpellingIsRefusedUntilTheTopologyChoosesWhichKeyItIs(
      String json, String written, String plain, String cause) {
    assertThatThrownBy(() -> name(Decoders.json(Named.class), json))
        .hasMessageContainingAll("Field 'name'", cause, "Spelling");
    assertThat(name(Decoders.json(Named.class, Spelling.NORMALIZED), json)).isEqualTo(plain);
    assertThat(name(Decoders.json(Named.class, Spelling.VERBATIM), json)).isEqualTo(written);
  }

  @ParameterizedTest
  @MethodSource("oddSpellings")
  void theAttributesOfACloudEventFollowTheSameRule(
      String json, String written, String plain, String cause) {
    Decoder<CloudEvent<Named>> strict = Decoders.cloudEvents(Named.class);
    Decoder<CloudEvent<Named>> normalized = Decoders.cloudEvents(Named.class, Spelling.NORMALIZED);
    Decoder<CloudEvent<Named>> verbatim = Decoders.cloudEvents(Named.class, Spelling.VERBATIM);

    assertThatThrownBy(() -> strict.decode(event(json)))
        .hasMessageContainingAll("Field 'subject'", cause);
    assertThat(normalized.decode(event(json)).subject()).isEqualTo(plain);
    assertThat(verbatim.decode(event(json)).subject()).isEqualTo(written);
    // Stored event ids hold a digest of these bytes.
    assertThat(normalized.canonical(event(json))).isEqualTo(verbatim.canonical(event(json)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'Zo\u00eb'",
        "' a b\u00a0c '",
        "'70.0'",
        "''",
        "'\u2764\ufe0f'",
        "70",
        "1.5",
        "123456789012345678901234567890"
      })
  void textWithNothingHiddenInItIsReadAsItIs(String json) {
    assertThat(name(Decoders.json(Named.class), json)).isEqualTo(json.replace("'", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.2345678901234568e18", "9007199254740992.0", "1e999999999"})
  void aNumberThatMayBeRoundedIsNeverMadeAName(String json) {
    assertThatThrownBy(() -> name(Decoders.json(Named.class, Spelling.NORMALIZED), json))
        .hasMessageContaining("may be rounded");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'maybe':7.0}", "{'tags':['e\u0301']}", "{'counts':{'a\u00a0':1}}"})
  void textInsideOtherValuesIsCheckedToo(String json) {
    assertThatThrownBy(() -> Decoders.json(Nested.class).decode(bytes(json)))
        .hasMessageContaining("Spelling");
  }

  @Test
  void normalizingReachesInsideOtherValuesAndLosesNoEntryOfAMap() {
    Decoder<Nested> decoder = Decoders.json(Nested.class, Spelling.NORMALIZED);

    assertThat(decoder.decode(bytes("{'maybe':7.0,'tags':['e\u0301'],'counts':{'a ':1}}")))
        .isEqualTo(new Nested(Optional.of("7"), List.of("\u00e9"), Map.of("a", 1L)));
    assertThatThrownBy(() -> decoder.decode(bytes("{'counts':{'a':1,'a ':2}}")))
        .hasMessageContaining("one key in two spellings");
  }

  @Test
  void neighbouringAndNestedMapsMayShareAKey() {
    record Maps(Map<String, Map<String, Long>> maps) {}

    assertThat(
            Decoders.json(Maps.class, Spelling.NORMALIZED)
                .decode(bytes("{'maps':{'a':{'a':1},'b':{'a':2}}}")))
        .isEqualTo(new Maps(Map.of("a", Map.of("a", 1L), "b", Map.of("a", 2L))));
  }
}
