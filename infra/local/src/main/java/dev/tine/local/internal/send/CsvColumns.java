package dev.tine.local.internal.send;

import dev.tine.internal.codec.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Matches the headers of a CSV file with the fields of a stream's record.
 *
 * @param fields empty if the record's form is not known, and each header then names a field
 * @param chosen the user's own matches, from a header to a field or to ""
 */
record CsvColumns(List<Field> fields, Map<String, String> chosen) {
  /** How many of these cells are headers that it knows. */
  long known(List<String> row) {
    return row.stream()
        .distinct()
        .filter(cell -> choice(cell).isPresent() || find(cell).isPresent())
        .count();
  }

  /**
   * The field that each column fills, by the column's index. A column that matches no field goes
   * along under its header, as an unknown field of a JSON record would.
   *
   * @param supplied the fields that need no column
   */
  Map<Integer, Field> match(
      List<String> header, long line, List<Field> supplied, Consumer<String> notes) {
    for (String name : chosen.keySet()) {
      if (header.stream().noneMatch(cell -> folded(cell).equals(folded(name)))) {
        throw TextFile.refusal(line, "has no column '" + name + "', which --column names");
      }
    }
    Map<Integer, Field> columns = new LinkedHashMap<>();
    List<String> unknown = new ArrayList<>();
    for (int i = 0; i < header.size(); i++) {
      String name = choice(header.get(i)).orElse(header.get(i));
      if (!name.isBlank()) {
        Optional<Field> field = find(name);
        if (field.isEmpty() && choice(header.get(i)).isEmpty()) {
          unknown.add(name);
        }
        add(columns, i, field.orElse(new Field(List.of(name), Field.Kind.TEXT)), line);
      }
    }
    List<Field> unfilled = new ArrayList<>(fields);
    unfilled.removeAll(columns.values());
    unfilled.removeAll(supplied);
    if (!unfilled.isEmpty() && !unknown.isEmpty()) {
      // One of the columns may be one of the fields, misspelt, which would then silently be null.
      throw TextFile.refusal(
          line,
          "has no column for %s, and no field takes %s. Give --column '%s=%s' to match the two, or --column '%3$s=' to leave a column out"
              .formatted(
                  names(unfilled),
                  String.join(", ", unknown),
                  unknown.get(0),
                  name(unfilled.get(0))));
    }
    if (!unfilled.isEmpty()) {
      notes.accept("The file has no column for " + names(unfilled) + ".");
    }
    return columns;
  }

  static String names(List<Field> fields) {
    return fields.stream().map(CsvColumns::name).collect(Collectors.joining(", "));
  }

  private static String name(Field field) {
    return String.join(".", field.path());
  }

  private static void add(Map<Integer, Field> columns, int index, Field field, long line) {
    for (Field other : columns.values()) {
      int shared = Math.min(field.path().size(), other.path().size());
      if (field.path().subList(0, shared).equals(other.path().subList(0, shared))) {
        throw TextFile.refusal(line, "has two columns for '" + name(field) + "'");
      }
    }
    columns.put(index, field);
  }

  private Optional<String> choice(String header) {
    return Optional.ofNullable(chosen.get(header))
        .or(
            () ->
                chosen.entrySet().stream()
                    .filter(entry -> folded(entry.getKey()).equals(folded(header)))
                    .map(Map.Entry::getValue)
                    .findFirst());
  }

  /** An inner field such as data.tokens may go by its own name, if no other field has that. */
  private Optional<Field> find(String header) {
    return only(field -> name(field).equals(header))
        .or(() -> only(field -> folded(name(field)).equals(folded(header))))
        .or(
            () ->
                only(
                    field ->
                        folded(field.path().get(field.path().size() - 1)).equals(folded(header))));
  }

  private Optional<Field> only(Predicate<Field> matches) {
    List<Field> found = fields.stream().filter(matches).toList();
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  /** Makes "Customer ID", "customer_id" and "customerId" the same. */
  private static String folded(String name) {
    return name.replaceAll("[\\s\\p{Z}_.\\-\\uFEFF]", "").toLowerCase(Locale.ROOT);
  }
}
