package dev.tine.bench.internal;

import dev.tine.internal.Limits;
import java.util.Optional;

/** What a steady Kinesis stream asks of each limit, from the measured batches. */
record Quotas(Dollars dollars, BatchCosts.Case test) {
  static final int EVENTS_PER_SECOND = 1_000_000;

  /** AWS's defaults in us-east-1, and Tine's own limit on lanes. */
  enum Limit {
    WRITES("Write units", 40_000),
    READS("Read units", 40_000),
    LANES("Lanes", Limits.LANES),
    SHARDS("Shards", 20_000),
    FUNCTIONS("Functions", 1_000),
    HOT_KEY("Writes to one key", 1_000),
    FILES("Files", 3_500);

    final String label;
    final double most;

    Limit(String label, double most) {
      this.label = label;
      this.most = most;
    }
  }

  /** The first limit that a rising rate reaches, and that rate. */
  record Bound(Limit limit, double eventsPerSecond) {}

  double need(Limit limit, double eventsPerSecond) {
    double batches = eventsPerSecond / Dollars.batchSize(test, eventsPerSecond);
    double busy = batches * dollars.measured(test, eventsPerSecond, "millis") / 1e3;
    // The measured batch read one head, and a batch reads that of every lane in use.
    double otherHeads = Math.min(Math.ceil(busy), Limits.LANES) - 1;
    return switch (limit) {
      case WRITES -> batches * dollars.measured(test, eventsPerSecond, "writes");
      case READS -> batches * (dollars.measured(test, eventsPerSecond, "reads") + otherHeads);
      case LANES, FUNCTIONS -> busy;
      case SHARDS, HOT_KEY -> batches;
      case FILES -> batches * dollars.measured(test, eventsPerSecond, "puts");
    };
  }

  /** Is empty if the batches have not been measured. */
  Optional<Bound> first() {
    for (double rate = 100; !Double.isNaN(need(Limit.READS, rate)); rate *= 1.001) {
      for (Limit limit : Limit.values()) {
        if (need(limit, rate) > limit.most) {
          return Optional.of(new Bound(limit, rate));
        }
      }
    }
    return Optional.empty();
  }
}
