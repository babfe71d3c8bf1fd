package dev.tine.internal.plan;

import dev.tine.internal.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;

/** How far ahead of the clock the time of a stream's record may be. */
record TimeBound<T>(Function<? super T, Instant> time, Duration furthest) {
  TimeBound {
    if (furthest.isNegative()) {
      throw new IllegalArgumentException("How far ahead a time may be cannot be negative.");
    }
  }

  /** Throws unless the tuple has a time that is within the bound at this epoch millisecond. */
  void require(T tuple, long now) {
    Instant at = time.apply(tuple);
    if (at == null) {
      throw new IllegalArgumentException("The record has no time.");
    }
    Instant clock = Instant.ofEpochMilli(now);
    if (Duration.between(clock, at).compareTo(furthest) > 0) {
      throw new Refusal(
          "Its time, %s, is too far ahead. The stream takes none after %s."
              .formatted(at, clock.plus(furthest)));
    }
  }
}
