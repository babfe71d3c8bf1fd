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

  /** A batch holds a second of events, as far as its source allows. */
  double perEvent(BatchCosts.Case test, int eventsPerSecond) {
    int size = Math.min(eventsPerSecond, test.largest());
    return perBatch(test, size) / size;
  }

  /**
   * The events a second from which the smallest Managed Flink application costs less. Between the
   * measured sizes the cost of a batch is taken to follow a power law.
   */
  double flinkIsCheaperFrom(BatchCosts.Case test) {
    double budget = FLINK_PER_MONTH / SECONDS_PER_MONTH;
    int size = BatchCosts.SIZES.get(0);
    while (size < test.largest()) {
      double low = perBatch(test, size);
      double high = perBatch(test, 10 * size);
      if (high >= budget) {
        return size * Math.pow(10, Math.log(budget / low) / Math.log(high / low));
      }
      size *= 10;
    }
    return size * budget / perBatch(test, size);
  }

  private double perBatch(BatchCosts.Case test, int size) {
    return figures.get(test.figure(size, "writes")) * WRITE_UNIT
        + figures.get(test.figure(size, "reads")) * READ_UNIT
        + figures.get(test.figure(size, "millis")) / 1e3 * GIGABYTES * GB_SECOND
        + INVOCATION;
  }
}
