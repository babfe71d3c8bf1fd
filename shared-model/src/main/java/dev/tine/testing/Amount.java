package dev.tine.testing;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A billed value as its consumer adds it up: the numbers that are not 0, by their fields. Any other
 * part of a value is one of itself, under its text.
 */
record Amount(Map<String, BigDecimal> fields) {
  static final Amount ZERO = new Amount(Map.of());

  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  static Amount of(String json) {
    Map<String, BigDecimal> fields = new TreeMap<>();
    try {
      add("", JSON.readTree(json), fields);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ZERO.plus(new Amount(fields));
  }

  private static void add(String path, JsonNode node, Map<String, BigDecimal> fields) {
    if (node.isObject()) {
      node.forEachEntry((name, field) -> add(path + "/" + name, field, fields));
    } else if (NUMBER.matcher(node.asText()).matches()) {
      fields.put(path, new BigDecimal(node.asText()));
    } else if (!node.isNull()) {
      fields.put(path + "=" + node, BigDecimal.ONE);
    }
  }

  boolean isNumbers() {
    return fields.keySet().stream().noneMatch(field -> field.contains("="));
  }

  Amount plus(Amount other) {
    Map<String, BigDecimal> sum = new TreeMap<>(fields);
    other.fields.forEach((field, number) -> sum.merge(field, number, BigDecimal::add));
    sum.values().removeIf(number -> number.signum() == 0);
    sum.replaceAll((field, number) -> number.stripTrailingZeros());
    return new Amount(sum);
  }

  Amount minus(Amount other) {
    Map<String, BigDecimal> negated = new TreeMap<>(other.fields);
    negated.replaceAll((field, number) -> number.negate());
    return plus(new Amount(negated));
  }

  @Override
  public String toString() {
    Map<String, String> plain = new TreeMap<>();
    fields.forEach((field, number) -> plain.put(field, number.toPlainString()));
    return fields.isEmpty() ? "0" : plain.getOrDefault("", plain.toString());
  }
}
