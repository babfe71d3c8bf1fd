package dev.tine.local.internal.send;

import static dev.tine.local.internal.send.FieldNames.folded;
import static java.util.Objects.requireNonNull;

import dev.tine.internal.codec.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Matches the headers of a CSV file with the fields of a stream's record. */
final class CsvColumns {
  private final FieldNames fields;
  private final Map<String, String> chosen;
  private final Map<String, String> chosenByFolded = new HashMap<>();
  private final List<Template> templates;
  private final Set<String> inTemplates;

  /**
   * What the columns under one header are for.
   *
   * @param fields the field that a column fills, by the column's index
   * @param named the index of each column that a template names
   */
  record Layout(List<String> header, Map<Integer, Field> fields, Map<String, Integer> named) {
    int index(String name) {
      return requireNonNull(named.get(name));
    }
  }

  /**
   * @param chosen the user's own matches, from a header to a field or to ""
   */
  CsvColumns(FieldNames fields, Map<String, String> chosen, List<Template> templates) {
    this.fields = fields;
    this.chosen = chosen;
    this.templates = templates;
    chosen.forEach((header, field) -> chosenByFolded.putIfAbsent(folded(header), field));
    inTemplates =
        templates.stream()
            .flatMap(template -> template.names().stream())
            .map(FieldNames::folded)
            .collect(Collectors.toSet());
  }

  /** How many of these cells are headers that it knows. */
  long known(List<String> row) {
    return row.stream()
        .distinct()
        .filter(cell -> isSpokenFor(cell) || fields.find(cell).isPresent())
        .count();
  }

  /**
   * A column that matches no field goes along under its header, as an unknown field of a JSON
   * record would.
   *
   * @param supplied the fields that need no column
   */
  Layout match(List<String> header, long line, List<Field> supplied, Consumer<String> notes) {
    chosen.keySet().forEach(name -> indexes(header, name, line, "--column"));
    List<Field> set = templates.stream().map(Template::field).toList();
    Map<Integer, Field> columns = new LinkedHashMap<>();
    List<String> unknown = new ArrayList<>();
    for (int i = 0; i < header.size(); i++) {
      String name = choice(header.get(i)).orElse(header.get(i));
      Optional<Field> known = fields.find(name);
      Field field = known.orElse(FieldNames.unknown(name));
      if (!name.isBlank() && !set.contains(field)) {
        if (known.isEmpty() && !isSpokenFor(header.get(i))) {
          unknown.add(name);
        }
        add(columns, i, field, header.get(i), line);
      }
    }
    List<Field> unfilled = new ArrayList<>(fields.all());
    unfilled.removeAll(columns.values());
    unfilled.removeAll(supplied);
    unfilled.removeAll(set);
    if (!unfilled.isEmpty() && !unknown.isEmpty()) {
      // One of the columns may be one of the fields, misspelt, which would then silently be null.
      throw TextFile.refusal(
          line,
          "has no column for %s, and no field takes %.300s. Give --column '%s=%s' to match two, --set '%4$s=TEXT' for a constant or a text made from {columns}, or --set '%4$s=' to leave the field out"
              .formatted(
                  FieldNames.list(unfilled),
                  String.join(", ", unknown),
                  unknown.get(0),
                  unfilled.get(0).name()));
    }
    if (!unfilled.isEmpty()) {
      notes.accept(
          "The file has no column for %s. --set can fill a field."
              .formatted(FieldNames.list(unfilled)));
    }
    return new Layout(header, columns, named(header, line));
  }

  private Map<String, Integer> named(List<String> header, long line) {
    Map<String, Integer> named = new HashMap<>();
    for (Template template : templates) {
      for (String name : template.names()) {
        List<Integer> found = indexes(header, name, line, "--set");
        if (found.size() > 1) {
          throw TextFile.refusal(line, "has two columns '" + name + "', which --set names");
        }
        named.put(name, found.get(0));
      }
    }
    return named;
  }

  /** The columns with exactly this header, or else those with one like it. */
  private static List<Integer> indexes(List<String> header, String name, long line, String option) {
    Predicate<String> matches =
        header.contains(name) ? name::equals : cell -> folded(cell).equals(folded(name));
    List<Integer> found =
        IntStream.range(0, header.size()).filter(i -> matches.test(header.get(i))).boxed().toList();
    if (found.isEmpty()) {
      throw TextFile.refusal(line, "has no column '%s', which %s names".formatted(name, option));
    }
    return found;
  }

  private static void add(
      Map<Integer, Field> columns, int index, Field field, String header, long line) {
    for (Field other : columns.values()) {
      int shared = Math.min(field.path().size(), other.path().size());
      if (field.path().subList(0, shared).equals(other.path().subList(0, shared))) {
        throw TextFile.refusal(
            line,
            "has two columns for '%s'. Give --column '%s=' to leave out those of that name"
                .formatted(field.name(), header));
      }
    }
    columns.put(index, field);
  }

  private boolean isSpokenFor(String header) {
    return choice(header).isPresent()
        || (!inTemplates.isEmpty() && inTemplates.contains(folded(header)));
  }

  private Optional<String> choice(String header) {
    return chosen.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(chosen.getOrDefault(header, chosenByFolded.get(folded(header))));
  }
}
