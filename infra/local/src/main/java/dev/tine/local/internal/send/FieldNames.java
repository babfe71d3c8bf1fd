package dev.tine.local.internal.send;

import dev.tine.internal.codec.Field;
import dev.tine.internal.codec.PlainText;
import dev.tine.local.internal.client.CommandFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds a stream's fields by the names that people give them. */
final class FieldNames {
  private static final Pattern SEPARATOR = Pattern.compile("[\\s\\p{Z}_.\\-\\uFEFF]");

  private final List<Field> fields;
  private final Map<String, List<Field>> byPath = new HashMap<>();
  private final Map<String, List<Field>> byLastName = new HashMap<>();

  /**
   * @param fields empty if the record's form is not known, and any name is then a field
   */
  FieldNames(List<Field> fields) {
    this.fields = fields;
    for (Field field : fields) {
      String last = field.path().get(field.path().size() - 1);
      byPath.computeIfAbsent(folded(field.name()), unused -> new ArrayList<>()).add(field);
      byLastName.computeIfAbsent(folded(last), unused -> new ArrayList<>()).add(field);
    }
  }

  List<Field> all() {
    return fields;
  }

  /** An inner field such as data.tokens may go by its own name, if no other field has that. */
  Optional<Field> find(String name) {
    String folded = folded(name);
    List<Field> alike = byPath.getOrDefault(folded, List.of());
    return only(alike)
        .or(() -> only(alike.stream().filter(field -> field.name().equals(name)).toList()))
        .or(() -> only(byLastName.getOrDefault(folded, List.of())));
  }

  /** The field that an option names. */
  Field named(String name, String option) {
    if (fields.isEmpty()) {
      return unknown(name);
    }
    return find(name)
        .orElseThrow(
            () ->
                new CommandFailure(
                    "%s names '%s', and the stream's fields are %s. Nothing was sent."
                        .formatted(option, name, list(fields))));
  }

  static Field unknown(String name) {
    return new Field(List.of(name), Field.Kind.TEXT, false);
  }

  static String list(List<Field> fields) {
    return fields.stream().map(Field::name).collect(Collectors.joining(", "));
  }

  /** Makes "Customer ID", "customer_id" and "customerId" the same. */
  static String folded(String name) {
    return SEPARATOR.matcher(PlainText.of(name)).replaceAll("").toLowerCase(Locale.ROOT);
  }

  private static Optional<Field> only(List<Field> found) {
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }
}
