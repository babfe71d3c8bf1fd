package dev.tine.internal.keys;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One part of a key. A value has two spellings: the text that people use, and a stored form that
 * sorts as the values do.
 *
 * @param type what the catalog calls the part's type
 * @param optional whether its values are {@link Optional}s. The text of an empty one is null.
 */
record KeyPart(
    String name,
    String type,
    Function<String, ?> parse,
    Function<Object, String> text,
    StoredForm form,
    boolean optional) {

  // These lead the stored form of an optional part, so an absent one sorts after all the others.
  private static final String PRESENT = "=";
  private static final String ABSENT = "?";

  private static final String OPTIONAL = "optional ";

  /** The part for a record's component, which may be an Optional of a type that partOf knows. */
  static KeyPart of(String name, Type type, BiFunction<String, Type, KeyPart> partOf) {
    if (type instanceof ParameterizedType generic
        && generic.getRawType() == Optional.class
        && generic.getActualTypeArguments()[0] instanceof Class<?> inner) {
      KeyPart part = partOf.apply(name, inner);
      return new KeyPart(name, OPTIONAL + part.type, part.parse, part.text, part.form, true);
    }
    return partOf.apply(name, type);
  }

  static KeyPart of(String name, Type type) {
    if (type == String.class) {
      return plain(name, "text", text -> text, Object::toString);
    } else if (type == Long.class || type == long.class) {
      return new KeyPart(name, "whole", Long::valueOf, Object::toString, StoredForm.WHOLE, false);
    } else if (type == Integer.class || type == int.class) {
      return new KeyPart(
          name, "whole", Integer::valueOf, Object::toString, StoredForm.WHOLE, false);
    } else if (type == Boolean.class || type == boolean.class) {
      return choice(name, "boolean", List.of(false, true), Object::toString);
    } else if (type instanceof Class<?> known && known.isEnum()) {
      return choice(name, "text", List.of(known.getEnumConstants()), e -> ((Enum<?>) e).name());
    } else if (type == UUID.class) {
      return plain(name, "uuid", UUID::fromString, Object::toString);
    } else if (type == LocalDate.class) {
      return plain(name, "date", LocalDate::parse, KeyPart::calendarText);
    } else if (type == YearMonth.class) {
      return plain(name, "month", YearMonth::parse, KeyPart::calendarText);
    }
    throw new IllegalArgumentException(
        type.getTypeName()
            + " cannot be part of a stored key. Use a String, Long, Integer, Boolean, enum, UUID,"
            + " LocalDate or YearMonth, or a record of those and of Optionals of those.");
  }

  static KeyPart plain(
      String name, String type, Function<String, ?> parse, Function<Object, String> text) {
    return new KeyPart(name, type, parse, text, StoredForm.PLAIN, false);
  }

  /** The stored form of a text in a part of which only the name of its type is known. */
  static Optional<String> stored(String type, String text) {
    if (type.startsWith(OPTIONAL)) {
      return stored(type.substring(OPTIONAL.length()), text).map(some -> PRESENT + some);
    }
    if (!type.equals("whole")) {
      return Optional.of(text);
    }
    try {
      return Optional.of(text)
          .filter(Long.valueOf(text).toString()::equals)
          .map(StoredForm.WHOLE::store);
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  static KeyPart newestFirst(String name) {
    return new KeyPart(
        name,
        "time, newest first",
        text -> WindowScheme.requireTime(Instant.parse(text)),
        Object::toString,
        StoredForm.NEWEST_FIRST,
        false);
  }

  Object present(@Nullable Object value) {
    if (value == null) {
      throw new IllegalArgumentException("The key's " + name + " is null.");
    }
    return value;
  }

  /** The stored form of a value, before it is escaped. */
  String encode(Object value) {
    return optional
        ? ((Optional<?>) value).map(some -> PRESENT + stored(some)).orElse(ABSENT)
        : stored(value);
  }

  /** The value that a person's text stands for. */
  Object valueOf(@Nullable String typed) {
    if (typed == null) {
      if (optional) {
        return Optional.empty();
      }
      throw new IllegalArgumentException("The key's " + name + " is null, but is not optional.");
    }
    try {
      return optional ? Optional.of(parse.apply(typed)) : parse.apply(typed);
    } catch (NumberFormatException | DateTimeException e) {
      throw new IllegalArgumentException(
          "'%s' is no value for the key's %s (%s).".formatted(typed, name, type), e);
    }
  }

  /** The text of a stored form. */
  @Nullable String textOf(String stored) {
    if (!optional) {
      return form.text(stored);
    }
    return stored.equals(ABSENT) ? null : form.text(stored.substring(PRESENT.length()));
  }

  private String stored(Object value) {
    return form.store(text.apply(value));
  }

  private static String calendarText(Object date) {
    String text = date.toString();
    if (text.indexOf('-') != 4) {
      throw new IllegalArgumentException("A date in a key is in the years 0 to 9999: " + text);
    }
    return text;
  }

  private static KeyPart choice(
      String name, String type, List<?> values, Function<Object, String> text) {
    Map<String, Object> byText = new TreeMap<>();
    values.forEach(value -> byText.put(text.apply(value), value));
    Function<String, Object> parse =
        typed -> {
          Object value = byText.get(typed);
          if (value == null) {
            throw new IllegalArgumentException(
                "'%s' is no value for the key's %s: use one of %s."
                    .formatted(typed, name, byText.keySet()));
          }
          return value;
        };
    return plain(name, type, parse, text);
  }
}
