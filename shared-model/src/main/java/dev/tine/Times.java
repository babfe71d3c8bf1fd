package dev.tine;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.codec.TimeRules;
import java.time.ZoneId;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Tells a JSON decoder how to read times that do not speak for themselves: numbers, and text with
 * no offset. Text with an offset is always read as it stands. The rules apply to every {@code
 * Instant}, {@code OffsetDateTime} and {@code ZonedDateTime} of a record, except a field that has a
 * {@code JsonFormat} pattern of its own.
 *
 * <pre>{@code
 * Decoders.json(Request.class, Times.epoch(TimeUnit.SECONDS).orLocal(ZoneId.of("Europe/Berlin")))
 * }</pre>
 */
public final class Times {
  final TimeRules rules;

  private Times(TimeRules rules) {
    this.rules = rules;
  }

  /**
   * Reads a number, or text that spells one, as that many units since 1970 in UTC. A fraction is
   * read exactly and cut off after the nanosecond, so a time never moves into the next window. A
   * time outside the years 1 to 9999 is refused, since its unit is probably another.
   */
  public static Times epoch(TimeUnit unit) {
    return new Times(new TimeRules(Optional.of(unit), Optional.empty()));
  }

  /**
   * Reads a date and time with no offset, such as {@code 2026-03-01 10:00:00}, in a zone. A time
   * that the zone's clocks skip or show twice is refused, since it names no single instant.
   */
  public static Times local(ZoneId zone) {
    return new Times(new TimeRules(Optional.empty(), Optional.of(zone)));
  }

  /** Returns rules that read numbers as these do, and text with no offset as {@link #local}. */
  public Times orLocal(ZoneId zone) {
    return new Times(new TimeRules(rules.unit(), Optional.of(requireNonNull(zone))));
  }
}
