package dev.tine.bench.internal;

/** What ingest would cost at us-east-1's on-demand prices, from the measured batches. */
record Dollars(Figures figures) {
  /** The write units a second that a new table takes, and that the default quota allows it. */
  private static final double NEW_TABLE = 4_000;

  private static final double QUOTA = Quotas.Limit.WRITES.most;

  /** A new on-demand stream has this many shards, each of which cuts its own batches. */
  static final int SHARDS = 4;

  /** It splits a shard at 500 KB a second, which is this many aggregated events of 100 bytes. */
  private static final int EVENTS_PER_SHARD = 5_000;

  double perEvent(BatchCosts.Case test, double eventsPerSecond) {
    return perBatch(test, eventsPerSecond) / batchSize(test, eventsPerSecond);
  }

  double writeUnitsPerEvent(BatchCosts.Case test, double eventsPerSecond) {
    return measured(test, eventsPerSecond, "writes") / batchSize(test, eventsPerSecond);
  }

  /** Returns a dagger for a rate of writes that needs a warmed table, and two for a new quota. */
  static String capacityNeeded(double writeUnitsPerSecond) {
    return writeUnitsPerSecond > QUOTA ? " ‡" : writeUnitsPerSecond > NEW_TABLE ? " †" : "";
  }

  /** The events a second from which the smallest Managed Flink application costs less. */
  double flinkIsCheaperFrom(BatchCosts.Case test) {
    double rate = 1;
    while (perEvent(test, rate) * rate * Prices.SECONDS_PER_MONTH < Prices.FLINK_PER_MONTH) {
      rate *= 1.0005;
    }
    return Double.isNaN(perEvent(test, rate)) ? Double.NaN : rate;
  }

  /** A batch holds a second of one shard's or queue's events, as far as its source allows. */
  static double batchSize(BatchCosts.Case test, double eventsPerSecond) {
    double size =
        test.via() == BatchCosts.Via.SQS
            ? eventsPerSecond
            : Math.min(eventsPerSecond / SHARDS, EVENTS_PER_SHARD);
    return Math.max(1, Math.min(size, test.largest()));
  }

  private double perBatch(BatchCosts.Case test, double rate) {
    return (measured(test, rate, "writes") + measured(test, rate, "files")) * Prices.WRITE_UNIT
        + measured(test, rate, "reads") * Prices.READ_UNIT
        + Prices.lambda(1, measured(test, rate, "millis"));
  }

  /**
   * A figure of one batch. Between the measured sizes, which are powers of ten, it follows a power
   * law.
   */
  double measured(BatchCosts.Case test, double eventsPerSecond, String what) {
    double size = batchSize(test, eventsPerSecond);
    int below = 1;
    while (10 * below < size) {
      below *= 10;
    }
    double low = figures.get(test.figure(below, what));
    double high = figures.get(test.figure(10 * below, what));
    return low == 0 ? 0 : low * Math.pow(high / low, Math.log10(size / below));
  }
}
