package dev.tine.internal.keys;

import dev.tine.internal.codec.DecimalCodec;
import dev.tine.internal.json.Json;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the arguments of a DRPC call into a record, one for each of its components. */
public final class Arguments<A> {
  private static final Pattern WORD = Pattern.compile("\\S+");

  /** A decimal takes quadratic time to read, and no decimal that can be stored is this long. */
  private static final int DECIMAL_LENGTH = 200;

  private final RecordParts<A> record;
  private final List<KeyPart> parts;

  /** Throws {@link IllegalArgumentException} if arguments could never be read into the type. */
  public Arguments(Class<A> type) {
    record = new RecordParts<>(type, Arguments::part);
    parts = record.parts();
  }

  /** Throws {@link IllegalArgumentException}, with the expected form, if the text is wrong. */
  public A parse(String args) {
    try {
      List<@Nullable String> texts = texts(args.strip());
      if (texts.size() > parts.size()) {
        throw new IllegalArgumentException(
            "There are %s arguments. If one has a space in it, send them as a JSON array."
                .formatted(texts.size()));
      }
      List<Object> values = new ArrayList<>();
      for (int i = 0; i < parts.size(); i++) {
        values.add(value(parts.get(i), i < texts.size() ? texts.get(i) : null));
      }
      return record.join(values);
    } catch (IllegalArgumentException e) {
      // If the record's constructor refused the values, its own words are the cause.
      String cause =
          e.getCause() instanceof RuntimeException own ? own.getMessage() : e.getMessage();
      throw new IllegalArgumentException("Expected %s. %s".formatted(usage(), cause), e);
    }
  }

  private List<@Nullable String> texts(String args) {
    if (args.startsWith("[") && args.endsWith("]")) {
      return Json.texts(args);
    }
    List<MatchResult> words = WORD.matcher(args).results().toList();
    int surplus = words.size() - parts.size();
    int spaced = onlyText();
    List<@Nullable String> texts = new ArrayList<>();
    int next = 0;
    while (next < words.size()) {
      int last = texts.size() == spaced && surplus > 0 ? next + surplus : next;
      texts.add(args.substring(words.get(next).start(), words.get(last).end()));
      next = last + 1;
    }
    return texts;
  }

  /** The one component that spaces could belong to, or -1 if that would be a guess. */
  private int onlyText() {
    List<KeyPart> texts = parts.stream().filter(part -> part.type().equals("any text")).toList();
    boolean certain = texts.size() == 1 && parts.stream().noneMatch(KeyPart::optional);
    return certain ? parts.indexOf(texts.get(0)) : -1;
  }

  private static Object value(KeyPart part, @Nullable String text) {
    if (text == null && !part.optional()) {
      throw new IllegalArgumentException("The argument '" + part.name() + "' is missing.");
    }
    try {
      return part.valueOf(text);
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new IllegalArgumentException(
          "'%s' is no value for the argument '%s'.".formatted(text, part.name()));
    }
  }

  private String usage() {
    StringJoiner usage = new StringJoiner(", ");
    parts.forEach(part -> usage.add(part.name() + " (" + part.type() + ")"));
    return usage.toString();
  }

  private static KeyPart part(String name, Type type) {
    if (type == String.class) {
      return KeyPart.plain(name, "any text", text -> text, Object::toString);
    } else if (type == Instant.class) {
      return KeyPart.plain(name, "time with an offset", Instant::parse, Object::toString);
    } else if (type == BigDecimal.class) {
      return KeyPart.plain(name, "decimal", Arguments::decimal, Object::toString);
    }
    try {
      return KeyPart.of(name, type);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          ("The argument '%s' cannot be a %s. Use a String, Long, Integer, Boolean, enum, UUID,"
                  + " LocalDate, YearMonth, Instant or BigDecimal, or an Optional of one.")
              .formatted(name, type.getTypeName()),
          e);
    }
  }

  private static BigDecimal decimal(String text) {
    if (text.length() > DECIMAL_LENGTH) {
      throw new NumberFormatException("A decimal is too long.");
    }
    return DecimalCodec.storable(new BigDecimal(text));
  }
}
