package dev.tine.bench.internal;

import dev.tine.internal.http.QueryReplies;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Stores;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Queries for four keys under four batches a second, in real time on the modelled stores. */
final class WarmQueries {
  /** A copy of the query function, and how long it is idle between two calls. */
  enum Reader {
    BUSY("Without a pause", Duration.ZERO),
    SELDOM("With pauses of 300 ms", Duration.ofMillis(300));

    final String label;
    private final Duration pause;

    Reader(String label, Duration pause) {
      this.label = label;
      this.pause = pause;
    }

    String figure(String what) {
      return "query." + this + "." + what;
    }
  }

  private static final String FOUR_KEYS = "north east south west";
  private static final int BATCH = 2_500;
  private static final int PROBES = 100;

  private WarmQueries() {}

  static void measure(Part part, Figures figures) {
    Stores stores = Job.inMemory();
    Job job = Job.words(new Meter().around(stores, Time.REAL));
    Workload workload = Workload.sentences();
    List<String> history = new ArrayList<>(workload.history(0));
    history.addAll(Collections.nCopies(PROBES, FOUR_KEYS));
    new Writer(job, 0).send(history);
    List<List<String>> pool = workload.next(32, BATCH - PROBES);
    pool.forEach(batch -> batch.addAll(Collections.nCopies(PROBES, FOUR_KEYS)));
    Load load = new Load(job, Costs.SHARDS, pool, Duration.ofSeconds(1));
    Threads.start(
            Reader.values().length,
            i -> {
              Reader reader = Reader.values()[i];
              Meter meter = new Meter();
              Queries queries = Job.words(meter.around(stores, Time.REAL)).queries();
              ask(queries, reader, part.time(Duration.ofSeconds(4)));
              meter.reset();
              // This takes in a checkpoint.
              List<Double> millis = ask(queries, reader, part.time(Duration.ofSeconds(16)));
              figures.put(reader.figure("p50"), Figures.median(millis));
              figures.put(reader.figure("p99"), Figures.quantile(millis, 0.99));
              figures.put(
                  reader.figure("dollars"),
                  1e6 * (meter.tableDollars() + meter.fileDollars()) / millis.size());
            })
        .join();
    Job.words(stores).check(load.stop(new Totals().add(history)));
  }

  /** Every txid adds the same to all four keys, so any other sum is of a part of one. */
  private static List<Double> ask(Queries queries, Reader reader, Duration time) {
    List<Double> millis = new ArrayList<>();
    for (long end = System.nanoTime() + time.toNanos(); System.nanoTime() < end; ) {
      long start = System.nanoTime();
      String reply = new QueryReplies(queries).drpc(Job.FUNCTION, FOUR_KEYS);
      millis.add(Figures.millisSince(start));
      long sum = Long.parseLong(reply.substring(2, reply.length() - 2));
      Totals.require("Tine", "the part of a txid in " + reply, 0L, sum % (4 * PROBES));
      Threads.pause(reader.pause);
    }
    return millis;
  }
}
