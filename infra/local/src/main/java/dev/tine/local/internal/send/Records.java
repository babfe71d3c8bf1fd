package dev.tine.local.internal.send;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;

/** JSON records as trees that keep every digit, and their fields by path. */
final class Records {
  private static final JsonMapper EXACT =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private Records() {}

  /** Nothing if the text is not JSON, which is for the stream to refuse. */
  static Optional<JsonNode> parse(String text) {
    try {
      return Optional.of(EXACT.readTree(text));
    } catch (JsonProcessingException | NumberFormatException notJson) {
      return Optional.empty();
    }
  }

  static ObjectNode empty() {
    return EXACT.createObjectNode();
  }

  static JsonNode get(JsonNode record, List<String> path) {
    JsonNode value = record;
    for (String name : path) {
      value = value.path(name);
    }
    return value;
  }

  static void put(ObjectNode record, List<String> path, JsonNode value) {
    ObjectNode parent = record;
    for (String name : path.subList(0, path.size() - 1)) {
      parent = parent.get(name) instanceof ObjectNode inner ? inner : parent.putObject(name);
    }
    parent.set(path.get(path.size() - 1), value);
  }

  static void remove(ObjectNode record, List<String> path) {
    if (get(record, path.subList(0, path.size() - 1)) instanceof ObjectNode parent) {
      parent.remove(path.get(path.size() - 1));
    }
  }
}
