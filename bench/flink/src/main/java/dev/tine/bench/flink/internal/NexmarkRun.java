package dev.tine.bench.flink.internal;

import dev.tine.bench.internal.Bid;
import dev.tine.bench.internal.Bids;
import dev.tine.bench.internal.Figures;
import dev.tine.bench.internal.FlinkSetup;
import dev.tine.bench.internal.Laps;
import dev.tine.bench.internal.Nexmark;
import dev.tine.bench.internal.Part;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAccumulator;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/**
 * One run of a query on Flink. Each number of its source stands for the next batch of bids, if
 * there is one. The clock runs from the first of them, once the job is up, until the last is in
 * keyed state.
 */
final class NexmarkRun {
  /** More batches than a subtask reaches, and few enough to run through in a few milliseconds. */
  private static final long NUMBERS_PER_SUBTASK = 100_000;

  private final Laps laps;
  private final AtomicBoolean checkpointed = new AtomicBoolean();
  private final CountDownLatch opening;
  private final LongAccumulator end = new LongAccumulator(Math::max, Long.MIN_VALUE);
  private final Queue<long[]> state = new ConcurrentLinkedQueue<>();

  private record Watcher(Shared<NexmarkRun> run, Nexmark query)
      implements Keep.Reader<Long, long[]> {
    @Override
    public void opened() {
      run.get().opening.countDown();
    }

    @Override
    public void checkpointed() {
      run.get().checkpointed.set(true);
    }

    @Override
    public void ended() {
      run.get().end.accumulate(System.nanoTime());
    }

    @Override
    public void accept(Long key, long[] value) {
      run.get().state.addAll(NexmarkQueries.rows(query, key, value));
    }
  }

  private NexmarkRun(Laps laps, int parallelism) {
    this.laps = laps;
    opening = new CountDownLatch(parallelism);
  }

  static void measure(Part part, Figures figures) throws Exception {
    Bids bids = Bids.of(part);
    Map<String, Nexmark.Contender> contenders = new LinkedHashMap<>();
    for (FlinkSetup setup : FlinkSetup.NEXMARK) {
      contenders.put(setup.name(), (query, input) -> run(query, input, setup));
    }
    for (Nexmark query : Nexmark.values()) {
      query.race(part, figures, "flink", bids, contenders);
    }
  }

  private static Nexmark.Run run(Nexmark query, Laps laps, FlinkSetup setup) throws Exception {
    NexmarkRun run = new NexmarkRun(laps, setup.parallelism());
    try (Cluster cluster = new Cluster();
        Shared<NexmarkRun> shared = new Shared<>(NexmarkRun.class, run)) {
      StreamExecutionEnvironment flink = cluster.environment(setup.parallelism());
      DataStream<long[]> input =
          flink
              .fromSequence(1, NUMBERS_PER_SUBTASK * setup.parallelism())
              .flatMap(
                  (Long number, Collector<long[]> out) -> shared.get().next(query, out),
                  Numbers.TYPE);
      NexmarkQueries.aggregation(query).keep(input, setup.combining(), new Watcher(shared, query));
      flink.execute(query + " " + setup.name());
    }
    if (laps.time().equals(Nexmark.TIME) && !run.checkpointed.get()) {
      throw new IllegalStateException("Flink has run " + query + " with no checkpoint.");
    }
    return new Nexmark.Run(run.end.get(), List.copyOf(run.state));
  }

  private void next(Nexmark query, Collector<long[]> out) throws InterruptedException {
    opening.await();
    for (byte[] record : laps.next()) {
      NexmarkQueries.emit(query, Bid.decode(record), out);
    }
  }
}
