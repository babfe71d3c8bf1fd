package dev.tine.internal.codec;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Spells the structure of a type, such as {@code {count:long,tags:[String]}}. Class names and the
 * order of components are left out, so a record can be renamed, moved or reordered freely. Only
 * types that come back from JSON as they went in have a shape.
 */
final class Shape {
  private static final Set<Class<?>> SCALARS =
      Set.of(
          String.class,
          Boolean.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          UUID.class,
          byte[].class,
          Instant.class,
          Duration.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          OffsetDateTime.class,
          ZonedDateTime.class,
          YearMonth.class);

  private final TypeFactory types;
  private final List<JavaType> enclosing = new ArrayList<>();

  private Shape(TypeFactory types) {
    this.types = types;
  }

  static String of(Class<?> type, TypeFactory types) {
    return new Shape(types).spell(types.constructType(type), type.getSimpleName());
  }

  private String spell(JavaType type, String where) {
    Class<?> raw = type.getRawClass();
    if (raw.isPrimitive() || SCALARS.contains(raw)) {
      return raw.getSimpleName();
    } else if (raw.isEnum()) {
      return Arrays.stream(raw.getEnumConstants())
          .map(constant -> ((Enum<?>) constant).name())
          .sorted()
          .collect(Collectors.joining("|", "(", ")"));
    } else if (raw.isRecord()) {
      return record(type, where);
    } else if (raw == Optional.class) {
      return spell(type.containedTypeOrUnknown(0), where) + "?";
    } else if (raw == List.class || raw.isArray()) {
      return "[" + spell(type.getContentType(), where) + "]";
    } else if (raw == Set.class) {
      return "set[" + spell(type.getContentType(), where) + "]";
    } else if (raw == Map.class && isKey(type.getKeyType().getRawClass())) {
      return "map[%s,%s]"
          .formatted(spell(type.getKeyType(), where), spell(type.getContentType(), where));
    }
    throw new IllegalArgumentException(
        ("Codecs.json cannot store %s, of type %s. Use records, enums, text, numbers, times, List,"
                + " Set, Optional and Map with plain keys, or write a Codec.")
            .formatted(where, type.toCanonical()));
  }

  private static boolean isKey(Class<?> type) {
    return type == String.class
        || type == Long.class
        || type == Integer.class
        || type == UUID.class
        || type == Instant.class
        || type == LocalDate.class
        || type == YearMonth.class
        || type.isEnum();
  }

  /** A record that contains itself is spelled as the number of levels back up to it. */
  private String record(JavaType type, String where) {
    if (enclosing.contains(type)) {
      return "^" + (enclosing.size() - enclosing.indexOf(type));
    }
    enclosing.add(type);
    Map<String, String> fields = new TreeMap<>();
    for (RecordComponent component : type.getRawClass().getRecordComponents()) {
      JavaType field = types.resolveMemberType(component.getGenericType(), type.getBindings());
      fields.put(component.getName(), spell(field, where + "." + component.getName()));
    }
    enclosing.remove(enclosing.size() - 1);
    return fields.entrySet().stream()
        .map(field -> field.getKey() + ":" + field.getValue())
        .collect(Collectors.joining(",", "{", "}"));
  }
}
