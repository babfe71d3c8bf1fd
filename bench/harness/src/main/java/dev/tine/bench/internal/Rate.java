package dev.tine.bench.internal;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Times a contender that is running. */
public final class Rate {
  private Rate() {}

  /** How much a counter grows in a second, after a time to warm up. */
  public static double of(LongSupplier counter, Duration warmUp, Duration time) {
    Threads.pause(warmUp);
    long before = counter.getAsLong();
    long start = System.nanoTime();
    Threads.pause(time);
    return 1e3 * (double) (counter.getAsLong() - before) / Figures.millisSince(start);
  }
}
