package dev.tine.internal.http;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;

/** Reads the times that callers give. */
final class Moments {
  private Moments() {}

  /** A time with an offset. A date alone is refused, since its start depends on a zone. */
  static Instant parse(String name, String text) {
    try {
      return OffsetDateTime.parse(text.strip()).toInstant();
    } catch (DateTimeException e) {
      throw new TineException(
          Kind.BAD_REQUEST,
          "'%s' must be a time with an offset, such as 2026-04-01T00:00:00Z or 2026-04-01T00:00:00+02:00. %s"
              .formatted(name, text.matches(".*T.* .+") ? " In a URL, a plus sign is %2B." : ""),
          e);
    }
  }
}
