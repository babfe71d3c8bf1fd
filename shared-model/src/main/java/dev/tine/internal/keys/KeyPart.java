package dev.tine.internal.keys;

import dev.tine.Window;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One part of a key. A value has two spellings: the text that people use, and a stored form that
 * sorts as the values do. They differ only for whole numbers.
 *
 * @param type what the manifest calls the part's type
 */
record KeyPart(String name, String type, Function<String, ?> parse, Function<Object, String> text) {
  private static final String WHOLE = "whole";

  static KeyPart of(String name, Class<?> type) {
    if (type == String.class) {
      return new KeyPart(name, "text", text -> text, Object::toString);
    } else if (type == Long.class || type == long.class) {
      return new KeyPart(name, WHOLE, Long::valueOf, Object::toString);
    } else if (type == Integer.class || type == int.class) {
      return new KeyPart(name, WHOLE, Integer::valueOf, Object::toString);
    } else if (type == Boolean.class || type == boolean.class) {
      return choice(name, "boolean", List.of(false, true), Object::toString);
    } else if (type.isEnum()) {
      return choice(name, "text", List.of(type.getEnumConstants()), e -> ((Enum<?>) e).name());
    } else if (type == UUID.class) {
      return new KeyPart(name, "uuid", UUID::fromString, Object::toString);
    } else if (type == LocalDate.class) {
      return new KeyPart(name, "date", LocalDate::parse, KeyPart::calendarText);
    } else if (type == YearMonth.class) {
      return new KeyPart(name, "month", YearMonth::parse, KeyPart::calendarText);
    }
    throw new IllegalArgumentException(
        type.getName()
            + " cannot be part of a stored key. Use a String, Long, Integer, Boolean, enum, UUID,"
            + " LocalDate or YearMonth, or a record of those.");
  }

  static KeyPart of(WindowScheme windows) {
    return new KeyPart("window", "window", windows::named, window -> ((Window) window).name());
  }

  /** The stored form of a value, as a terminated part. */
  String encode(@Nullable Object value) {
    if (value == null) {
      throw new IllegalArgumentException("The key's " + name + " is null.");
    }
    return KeyText.part(
        type.equals(WHOLE) ? storedWhole(((Number) value).longValue()) : text.apply(value));
  }

  /** The value that a person's text stands for. */
  Object valueOf(String typed) {
    try {
      return parse.apply(typed);
    } catch (NumberFormatException | DateTimeException e) {
      throw new IllegalArgumentException(
          "'%s' is no value for the key's %s (%s).".formatted(typed, name, type), e);
    }
  }

  /** The text of a stored form. */
  String textOf(String stored) {
    if (!type.equals(WHOLE)) {
      return stored;
    }
    String digits = stored.substring(1);
    return stored.startsWith("-") ? Long.toString(Long.parseLong(digits) + Long.MIN_VALUE) : digits;
  }

  /** A letter that counts the digits, then those; or "-" and the distance from the least long. */
  private static String storedWhole(long number) {
    if (number < 0) {
      return String.format(Locale.ROOT, "-%019d", number - Long.MIN_VALUE);
    }
    String digits = Long.toString(number);
    return (char) ('a' + digits.length() - 1) + digits;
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
    return new KeyPart(name, type, parse, text);
  }
}
