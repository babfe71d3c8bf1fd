package dev.tine.e2e.iam;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.definition.internal.Variables;
import java.util.LinkedHashMap;
import java.util.Map;

/** The first line of a function's request log: what it runs, and with which variables. */
record Start(JsonNode topology, Map<String, String> variables) {
  String handler() {
    return variables.get(Variables.HANDLER);
  }

  Map<String, String> bindings(String variable) {
    return variables.containsKey(variable) ? bindingsIn(variables.get(variable)) : Map.of();
  }

  /** Splits a list of {@code NAME=VALUE}. Any other text is one value, whose name is empty. */
  static Map<String, String> bindingsIn(String text) {
    if (!text.matches("[\\w-]+=.*")) {
      return Map.of("", text);
    }
    Map<String, String> bindings = new LinkedHashMap<>();
    for (String binding : text.split("[, ](?=[\\w-]+=)", -1)) {
      String[] sides = binding.split("=", 2);
      bindings.put(sides[0], sides[1]);
    }
    return bindings;
  }

  /** By its ARN, the stream that each source in a list of {@code ARN=stream} feeds. */
  static Map<String, String> sourcesIn(String text) {
    Map<String, String> sources = new LinkedHashMap<>();
    for (String binding : text.isEmpty() ? new String[0] : text.split(",", -1)) {
      String[] sides = binding.split("=", 2);
      sources.put(sides[0], sides[1]);
    }
    return sources;
  }
}
