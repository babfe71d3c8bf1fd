package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the columns for a state's values by looking at all of them. Objects that all have the same
 * fields, as records do, get a column for each. Anything else, such as maps, stays in one column.
 */
final class ValueColumns {
  private final Map<String, ValueColumns> fields = new LinkedHashMap<>();
  private boolean whole;

  void add(JsonNode value) {
    if (whole || value.isNull()) {
      return;
    }
    if (fields.isEmpty()) {
      value.properties().forEach(field -> fields.put(field.getKey(), new ValueColumns()));
    }
    whole =
        fields.isEmpty()
            || value.size() != fields.size()
            || !fields.keySet().stream().allMatch(value::has);
    fields.forEach((name, columns) -> columns.add(value.path(name)));
  }

  /** Whether the values need one column, which no further value can change. */
  boolean isWhole() {
    return whole;
  }

  /**
   * For each column, the names of the fields that lead to it. No names stand for the whole value.
   */
  List<List<String>> paths() {
    if (whole || fields.isEmpty()) {
      return List.of(List.of());
    }
    List<List<String>> paths = new ArrayList<>();
    fields.forEach(
        (name, columns) -> {
          for (List<String> rest : columns.paths()) {
            List<String> path = new ArrayList<>(List.of(name));
            path.addAll(rest);
            paths.add(path);
          }
        });
    return paths;
  }
}
