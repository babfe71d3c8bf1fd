package dev.tine.internal.outbox;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tine.internal.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What must be added to the entries that a key has had, for them to add up to its value. */
public final class Differences {
  private final ObjectMapper json =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  /** Whether a value is a number, or a record of those. Any other is replaced, and not adjusted. */
  public static boolean isAdditive(@Nullable Object value) {
    return value instanceof Record
        ? Json.tuple(value).stream().allMatch(Differences::isAdditive)
        : value instanceof Number number && Double.isFinite(number.doubleValue());
  }

  /**
   * The value of the entry that takes a key from one total to another, or nothing if they are the
   * same. A key that has no value has the total {@code null}.
   */
  public Optional<String> between(String before, String after, boolean additive) {
    if (before.equals(after)) {
      return Optional.empty();
    }
    if (!additive) {
      return Optional.of(after);
    }
    try {
      JsonNode difference = minus(json.readTree(after), json.readTree(before));
      return isZero(difference) ? Optional.empty() : Optional.of(Json.write(plain(difference)));
    } catch (IOException | NumberFormatException e) {
      // The earlier entries are of another form, so this one replaces them.
      return Optional.of(after);
    }
  }

  /** Whether two totals have one form, so that the one can be taken from the other. */
  public boolean areAlike(String before, String after) {
    try {
      var unused = minus(json.readTree(after), json.readTree(before));
      return true;
    } catch (IOException | NumberFormatException e) {
      return false;
    }
  }

  private JsonNode minus(JsonNode left, JsonNode right) {
    if (left.isObject() || right.isObject()) {
      if (isScalar(left) || isScalar(right)) {
        throw new NumberFormatException("A record and a number have no difference.");
      }
      ObjectNode fields = json.createObjectNode();
      for (JsonNode side : List.of(left, right)) {
        side.forEachEntry(
            (name, same) -> fields.set(name, minus(left.path(name), right.path(name))));
      }
      return fields;
    }
    BigDecimal difference = number(left).subtract(number(right));
    // Decimals are spelled as text, since most readers of JSON round numbers.
    return (isScalar(left) ? left : right).isTextual()
        ? TextNode.valueOf(difference.stripTrailingZeros().toPlainString())
        : new DecimalNode(difference);
  }

  private static boolean isScalar(JsonNode node) {
    return !node.isObject() && !node.isNull() && !node.isMissingNode();
  }

  private static BigDecimal number(JsonNode node) {
    return isScalar(node) ? new BigDecimal(node.asText()) : BigDecimal.ZERO;
  }

  private static boolean isZero(JsonNode node) {
    return node.isObject()
        ? node.valueStream().allMatch(Differences::isZero)
        : number(node).signum() == 0;
  }

  private static Object plain(JsonNode node) {
    if (node.isObject()) {
      Map<String, Object> fields = new LinkedHashMap<>();
      node.forEachEntry((name, field) -> fields.put(name, plain(field)));
      return fields;
    }
    if (node.isTextual()) {
      return node.asText();
    }
    BigDecimal number = node.decimalValue();
    return number.scale() <= 0 ? number.toBigInteger() : (Object) number.doubleValue();
  }
}
