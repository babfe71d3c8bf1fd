package dev.tine.bench.internal;

import java.time.Duration;

/** The time in which a modelled request waits. */
interface Time {
  /** Requests take as long as they are meant to. */
  Time REAL = Threads::pause;

  /** Requests are only counted. */
  Time NONE = time -> {};

  /** Waits for a part of a round trip. */
  void oneWay(Duration time);

  /** Waits for the rest of a round trip, which requests that are under way at once share. */
  default void roundTrip(Duration time) {
    oneWay(time);
  }

  /** Nanoseconds since some fixed moment. */
  default long nanos() {
    return System.nanoTime();
  }
}
