package dev.tine.local.internal.send;

import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.DAY_OF_WEEK;
import static java.time.temporal.ChronoField.DAY_OF_YEAR;
import static java.time.temporal.ChronoField.ERA;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.YEAR;

import dev.tine.internal.codec.Timestamps;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a file writes its times. */
public sealed interface TimeFormat {
  /** The time that the text stands for, if it is in this format. */
  Optional<Reading> read(String text);

  /** What a clock showed, and where, if the text says so. */
  record Reading(LocalDateTime time, Optional<ZoneId> zone) {}

  /** Throws {@link IllegalArgumentException} for a pattern that could never give a time. */
  static TimeFormat of(String format) {
    return switch (format) {
      case "epoch-seconds" -> new Epoch(0);
      case "epoch-millis" -> new Epoch(3);
      case "epoch-micros" -> new Epoch(6);
      case "epoch-nanos" -> new Epoch(9);
      default -> Written.of(format);
    };
  }

  /** ISO 8601 with no offset: a date and a time, or a date alone. */
  static Optional<Reading> iso(String text) {
    return new Written(text.length() > 10 ? Timestamps.LOCAL : DateTimeFormatter.ISO_LOCAL_DATE)
        .read(text);
  }

  /** A count since 1970, whose last {@code places} digits are a fraction of a second. */
  record Epoch(int places) implements TimeFormat {
    private static final Pattern COUNT =
        Pattern.compile("-?[0-9]{1,30}(\\.[0-9]{1,30})?([eE]\\+?[0-9]{1,2})?");

    /** The years 1973 to 5138. A count in any other of these units falls outside them. */
    private static final BigDecimal EARLIEST = BigDecimal.TEN.pow(8);

    private static final BigDecimal LATEST = BigDecimal.TEN.pow(11);

    @Override
    public Optional<Reading> read(String text) {
      return Optional.of(text)
          .filter(COUNT.asMatchPredicate())
          .map(count -> new BigDecimal(count).movePointLeft(places))
          .filter(seconds -> seconds.compareTo(EARLIEST) >= 0 && seconds.compareTo(LATEST) < 0)
          .map(Epoch::reading);
    }

    private static Reading reading(BigDecimal seconds) {
      BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
      Instant time =
          Instant.ofEpochSecond(
              whole.longValue(), seconds.subtract(whole).movePointRight(9).longValue());
      return new Reading(
          LocalDateTime.ofInstant(time, ZoneOffset.UTC), Optional.of(ZoneOffset.UTC));
    }
  }

  /** A pattern of {@link DateTimeFormatter}. A day or a month alone stands for its start. */
  record Written(DateTimeFormatter pattern) implements TimeFormat {
    private static final ZonedDateTime SAMPLE =
        ZonedDateTime.of(2025, 2, 27, 15, 47, 38, 0, ZoneId.of("Europe/Paris"));

    private static Written of(String pattern) {
      Written format =
          new Written(
              new DateTimeFormatterBuilder()
                  .parseCaseInsensitive()
                  .appendPattern(pattern)
                  // A strict reader takes yyyy for the year of an era, and wants to know which.
                  .parseDefaulting(ERA, 1)
                  .toFormatter(Locale.US)
                  .withResolverStyle(ResolverStyle.STRICT));
      // Optional sections may be alternatives, which read well but print as nonsense.
      if (!pattern.contains("[") && !format.readsWhatItPrints()) {
        throw new IllegalArgumentException(
            "It does not give a whole date and time. Write yyyy for the year, MM for the month, dd for the day, HH for the hour (or hh with a), and mm for the minute");
      }
      return format;
    }

    private boolean readsWhatItPrints() {
      try {
        return read(pattern.format(SAMPLE)).isPresent();
      } catch (DateTimeException tooWideForThePattern) {
        return false;
      }
    }

    @Override
    public Optional<Reading> read(String text) {
      try {
        // Programs put a no-break space before AM and PM, where people type a space.
        TemporalAccessor parsed = pattern.parse(text.replace('\u202f', ' ').replace('\u00a0', ' '));
        Optional<ZoneId> zone =
            Optional.<ZoneId>ofNullable(parsed.query(TemporalQueries.offset()))
                .or(() -> Optional.ofNullable(parsed.query(TemporalQueries.zoneId())));
        return date(parsed)
            .flatMap(date -> time(parsed).map(date::atTime))
            .map(time -> new Reading(time, zone));
      } catch (DateTimeException notInThisFormat) {
        return Optional.empty();
      }
    }

    private static Optional<LocalDate> date(TemporalAccessor parsed) {
      boolean monthAlone =
          Stream.of(YEAR, MONTH_OF_YEAR).allMatch(parsed::isSupported)
              && Stream.of(DAY_OF_MONTH, DAY_OF_YEAR, DAY_OF_WEEK).noneMatch(parsed::isSupported);
      return monthAlone
          ? Optional.of(YearMonth.from(parsed).atDay(1))
          : Optional.ofNullable(parsed.query(TemporalQueries.localDate()));
    }

    /** There is none if parts of a time do not add up to one, as hh does not without AM or PM. */
    private static Optional<LocalTime> time(TemporalAccessor parsed) {
      boolean none =
          Arrays.stream(ChronoField.values())
              .noneMatch(field -> field.isTimeBased() && parsed.isSupported(field));
      return none
          ? Optional.of(LocalTime.MIDNIGHT)
          : Optional.ofNullable(parsed.query(TemporalQueries.localTime()));
    }
  }
}
