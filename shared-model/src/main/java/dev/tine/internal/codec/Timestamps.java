package dev.tine.internal.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jsr310.deser.InstantDeserializer;
import java.io.IOException;
import java.text.ParsePosition;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.Temporal;
import java.util.Locale;

/** Reads times as strftime and SQL write them too: with a space for the T, +0200 or +02. */
public final class Timestamps<T extends Temporal> extends InstantDeserializer<T> {
  private static final long serialVersionUID = 1L;

  public static final DateTimeFormatter LOCAL =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendPattern("['T'][' ']")
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private static final DateTimeFormatter WITH_OFFSET =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(LOCAL)
          .appendPattern("[' ']")
          .parseLenient()
          .appendOffset("+HH", "Z")
          .parseStrict()
          .parseCaseSensitive()
          .toFormatter(Locale.ROOT);

  private final Class<T> type;

  private Timestamps(Class<T> type, InstantDeserializer<T> base, DateTimeFormatterBuilder format) {
    super(base, format.toFormatter(Locale.ROOT).withResolverStyle(ResolverStyle.STRICT));
    this.type = type;
  }

  @Override
  protected T _fromString(JsonParser in, DeserializationContext context, String text)
      throws IOException {
    Instant usual = type == Instant.class ? IsoTime.usual(text) : null;
    return usual == null ? super._fromString(in, context, text) : type.cast(usual);
  }

  /** Whether the text starts as a time with an offset does. Its values may be out of range. */
  public static boolean hasOffset(String text) {
    return WITH_OFFSET.parseUnresolved(text, new ParsePosition(0)) != null;
  }

  /** Reads an instant as Jackson does by itself, only sooner. */
  static SimpleModule instants() {
    DateTimeFormatterBuilder format =
        new DateTimeFormatterBuilder().append(DateTimeFormatter.ISO_INSTANT);
    return new SimpleModule("instants")
        .addDeserializer(Instant.class, new Timestamps<>(Instant.class, INSTANT, format));
  }

  static SimpleModule module() {
    // ISO_INSTANT alone knows leap seconds and 24:00.
    DateTimeFormatterBuilder instant =
        new DateTimeFormatterBuilder()
            .appendOptional(DateTimeFormatter.ISO_INSTANT)
            .appendOptional(WITH_OFFSET);
    DateTimeFormatterBuilder offset = new DateTimeFormatterBuilder().append(WITH_OFFSET);
    DateTimeFormatterBuilder zoned =
        new DateTimeFormatterBuilder().append(WITH_OFFSET).appendPattern("['['VV']']");
    return new SimpleModule("timestamps")
        .addDeserializer(Instant.class, new Timestamps<>(Instant.class, INSTANT, instant))
        .addDeserializer(
            OffsetDateTime.class, new Timestamps<>(OffsetDateTime.class, OFFSET_DATE_TIME, offset))
        .addDeserializer(
            ZonedDateTime.class, new Timestamps<>(ZonedDateTime.class, ZONED_DATE_TIME, zoned));
  }
}
