package dev.tine.bench.internal;

/** What ingest would cost at us-east-1's on-demand prices, from the measured batches. */
record Dollars(Figures figures) {
  static final double SECONDS_PER_MONTH = 730 * 3_600;
  static final double WRITE_UNIT = 0.625e-6;

  /** One KPU to run on and one for orchestration, at $0.11 an hour. */
  static final double FLINK_PER_MONTH = 2 * 0.11 * 730;

  private static final double READ_UNIT = 0.125e-6;
  private static final double INVOCATION = 0.20e-6;
  private static final double GB_SECOND = 0.0000166667;

  /** The CDK construct's default on the JVM. */
  private static final double GIGABYTES = 1;

  /** The write units a second that a new table takes, and that the default quota allows it. */
  private static final double NEW_TABLE = 4_000;

  private static final double QUOTA = 40_000;

  /** A new on-demand stream has this many shards, each of which cuts its own batches. */
  private static final int SHARDS = 4;

  /** It splits a shard at 500 KB a second, which is this many aggregated events of 100 bytes. */
  private static final int EVENTS_PER_SHARD = 5_000;

  double perEvent(BatchCosts.Case test, double eventsPerSecond) {
    double size = batchSize(test, eventsPerSecond);
    return perBatch(test, size) / size;
  }

  double writeUnitsPerEvent(BatchCosts.Case test, double eventsPerSecond) {
    double size = batchSize(test, eventsPerSecond);
    return measured(test, size, "writes") / size;
  }

  /** Returns a dagger for a rate of writes that needs a warmed table, and two for a new quota. */
  static String capacityNeeded(double writeUnitsPerSecond) {
    return writeUnitsPerSecond > QUOTA ? " ‡" : writeUnitsPerSecond > NEW_TABLE ? " †" : "";
  }

  /** The events a second from which the smallest Managed Flink application costs less. */
  double flinkIsCheaperFrom(BatchCosts.Case test) {
    double rate = 1;
    while (perEvent(test, rate) * rate * SECONDS_PER_MONTH < FLINK_PER_MONTH) {
      rate *= 1.0005;
    }
    return Double.isNaN(perEvent(test, rate)) ? Double.NaN : rate;
  }

  /** A batch holds a second of one shard's or queue's events, as far as its source allows. */
  private static double batchSize(BatchCosts.Case test, double eventsPerSecond) {
    double size =
        test.via() == BatchCosts.Via.SQS
            ? eventsPerSecond
            : Math.min(eventsPerSecond / SHARDS, EVENTS_PER_SHARD);
    return Math.max(1, Math.min(size, test.largest()));
  }

  private double perBatch(BatchCosts.Case test, double size) {
    return measured(test, size, "writes") * WRITE_UNIT
        + measured(test, size, "reads") * READ_UNIT
        + measured(test, size, "millis") / 1e3 * GIGABYTES * GB_SECOND
        + INVOCATION;
  }

  /** Between the measured sizes, which are powers of ten, a figure follows a power law. */
  private double measured(BatchCosts.Case test, double size, String what) {
    int below = 1;
    while (10 * below < size) {
      below *= 10;
    }
    double low = figures.get(test.figure(below, what));
    double high = figures.get(test.figure(10 * below, what));
    return low * Math.pow(high / low, Math.log10(size / below));
  }
}
