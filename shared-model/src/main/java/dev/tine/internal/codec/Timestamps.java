package dev.tine.internal.codec;

import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jsr310.deser.InstantDeserializer;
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

  private Timestamps(InstantDeserializer<T> base, DateTimeFormatterBuilder format) {
    super(base, format.toFormatter(Locale.ROOT).withResolverStyle(ResolverStyle.STRICT));
  }

  /** Whether the text starts as a time with an offset does. Its values may be out of range. */
  public static boolean hasOffset(String text) {
    return WITH_OFFSET.parseUnresolved(text, new ParsePosition(0)) != null;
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
        .addDeserializer(Instant.class, new Timestamps<>(INSTANT, instant))
        .addDeserializer(OffsetDateTime.class, new Timestamps<>(OFFSET_DATE_TIME, offset))
        .addDeserializer(ZonedDateTime.class, new Timestamps<>(ZONED_DATE_TIME, zoned));
  }
}
