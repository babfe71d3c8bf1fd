package dev.tine.bench.internal;

import java.time.Duration;
import java.util.List;

/** Hands out the batches of bids again and again, until a lap ends after the time is up. */
public final class Laps {
  private final List<List<byte[]>> batches;
  private final Duration time;
  private int taken;
  private long start;

  Laps(Bids bids, Duration time) {
    this.batches = bids.batches();
    this.time = time;
  }

  /** The next batch, which is empty after the last. The first starts the clock. */
  public synchronized List<byte[]> next() {
    if (taken == 0) {
      start = System.nanoTime();
    } else if (taken % batches.size() == 0 && System.nanoTime() - start >= time.toNanos()) {
      return List.of();
    }
    return batches.get(taken++ % batches.size());
  }

  public Duration time() {
    return time;
  }

  synchronized int count() {
    return taken / batches.size();
  }

  synchronized double secondsUntil(long nanoTime) {
    return (double) (nanoTime - start) / 1e9;
  }
}
