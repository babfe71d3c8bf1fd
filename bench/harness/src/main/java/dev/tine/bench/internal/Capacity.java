package dev.tine.bench.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Units of which each partition has so many a second. It saves up no more than a second's. */
final class Capacity {
  private static final long SECOND_NANOS = 1_000_000_000;

  private final int perSecond;

  /** For each partition, the moment up to which its capacity has been used. */
  private final Map<String, Long> usedUntil = new ConcurrentHashMap<>();

  Capacity(int perSecond) {
    this.perSecond = perSecond;
  }

  /** Uses some units, and returns the nanoseconds until the partition has them. */
  long take(String partition, int units, long nowNanos) {
    long cost = units * SECOND_NANOS / perSecond;
    long until =
        usedUntil.merge(
            partition, nowNanos - SECOND_NANOS + cost, (was, idle) -> Math.max(was + cost, idle));
    return Math.max(0, until - nowNanos);
  }
}
