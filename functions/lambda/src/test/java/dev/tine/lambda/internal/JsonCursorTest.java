package dev.tine.lambda.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tine.internal.TineException;
import dev.tine.internal.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonCursorTest {
  private final ObjectMapper mapper = new ObjectMapper();

  @Test
  void findsItsFieldWhateverStandsAroundIt() {
    for (int seed = 0; seed < 1000; seed++) {
      Random random = new Random(seed);
      Map<String, Object> document = new LinkedHashMap<>();
      document.put("before", noise(random, 4));
      document.put("wanted", List.of("a\"" + seed, "🙂"));
      document.put("after", noise(random, 4));

      assertThat(wanted(Json.write(document).getBytes(UTF_8))).isEqualTo(document.get("wanted"));
    }
  }

  @Test
  void aDamagedDocumentIsReadAsATreeParserReadsItOrIsABadRequest() throws IOException {
    byte[] whole = "{\"a\":[1,{\"b\":null}],\"wanted\":[\"x\",\"y\"],\"c\":{}}".getBytes(UTF_8);
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      byte[] damaged = Arrays.copyOf(whole, whole.length - random.nextInt(2) * random.nextInt(40));
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(128);
      try {
        List<String> read = wanted(damaged);
        assertThat(read)
            .as("seed %d", seed)
            .isEqualTo(
                mapper
                    .readTree(damaged)
                    .path("wanted")
                    .valueStream()
                    .map(JsonNode::asText)
                    .toList());
      } catch (TineException e) {
        assertThat(e.kind()).isEqualTo(TineException.Kind.BAD_REQUEST);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                          | must be a JSON object
          []                          | must be a JSON object
          {} {}                       | follows its closing brace
          {"wanted":"a"}              | /wanted must be an array
          {"wanted":["a",1]}          | /wanted/1 must be a string
          {"wanted":[null]}           | /wanted/0 must be a string
          {"wanted":[],"wanted":[]}   | Duplicate field
          {"wanted":["a"              | is not valid JSON
          """)
  void aRefusalNamesItsCause(String json, String cause) {
    assertThatThrownBy(() -> wanted(json.getBytes(UTF_8))).hasMessageContainingAll("It ", cause);
  }

  @Test
  void endlessNestingIsRefused() {
    assertThatThrownBy(() -> wanted(("{\"a\":" + "[".repeat(1_000_000)).getBytes(UTF_8)))
        .isInstanceOf(TineException.class)
        .hasMessageContaining("nesting");
  }

  private static List<String> wanted(byte[] json) {
    List<String> found = new ArrayList<>();
    JsonCursor.read(
        "It",
        new ByteArrayInputStream(json),
        (field, in) -> found.addAll(field.equals("wanted") ? in.texts() : List.of()));
    return found;
  }

  private static Object noise(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 5)) {
      case 0 -> null;
      case 1 -> random.nextLong();
      case 2 -> "]}\\";
      case 3 -> Arrays.asList(noise(random, depth - 1), noise(random, depth - 1));
      default -> Collections.singletonMap("wanted", noise(random, depth - 1));
    };
  }
}
