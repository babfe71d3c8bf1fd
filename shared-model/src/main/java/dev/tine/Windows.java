package dev.tine;

import dev.tine.internal.keys.Cuts;
import dev.tine.internal.keys.WindowScheme;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/**
 * A division of event time into windows, for {@link GroupedStream#window}. Times are from the years
 * 1 to 9998. Unless told otherwise, a window accepts records and is kept for ever.
 */
public final class Windows {
  final WindowScheme scheme;

  private Windows(WindowScheme scheme) {
    this.scheme = scheme;
  }

  /** Windows of a fixed length in whole seconds, end to end, counted from 1970-01-01T00:00:00Z. */
  public static Windows tumbling(Duration size) {
    return sliding(size, size);
  }

  /**
   * Windows of a fixed length, one starting every {@code slide}. A record is in each it overlaps.
   */
  public static Windows sliding(Duration size, Duration slide) {
    return new Windows(new WindowScheme(Cuts.Fixed.of(size, slide), null, null));
  }

  /** Calendar days in a zone, however many hours each has. */
  public static Windows days(ZoneId zone) {
    return new Windows(new WindowScheme(new Cuts.Days(zone), null, null));
  }

  /** Calendar months in a zone. */
  public static Windows months(ZoneId zone) {
    return new Windows(new WindowScheme(new Cuts.Months(zone), null, null));
  }

  /**
   * Closes each window this long after its end, by the clock of the ingest function. A closed
   * window no longer changes: a record for it is a dead letter, even if it waited in its source.
   */
  public Windows allowedLateness(Duration lateness) {
    return new Windows(new WindowScheme(scheme.cuts(), lateness, scheme.retention()));
  }

  /**
   * Forgets each window this long after its end. From then on it is closed and reads as empty, so
   * that no partial total is ever seen. A state keeps its retention for good.
   */
  public Windows retention(Duration retention) {
    return new Windows(new WindowScheme(scheme.cuts(), scheme.lateness(), retention));
  }

  /** The windows that a time falls into, earliest first. Only sliding windows give several. */
  public List<Window> containing(Instant time) {
    return scheme.containing(time);
  }

  /**
   * The window with this {@link Window#name}.
   *
   * @throws IllegalArgumentException if there is none
   */
  public Window named(String name) {
    return scheme.named(name);
  }
}
