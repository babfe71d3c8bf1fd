package dev.tine;

import dev.tine.internal.aggregate.LongSum;

/** The built-in aggregators. */
public final class Aggregators {
  private Aggregators() {}

  /** Counts tuples. */
  public static <T> CombinerAggregator<T, Long, Long> count() {
    return new LongSum.Count<>();
  }

  /** Adds whole numbers. Overflow throws. */
  public static CombinerAggregator<Long, Long, Long> sum() {
    return new LongSum.Sum();
  }
}
