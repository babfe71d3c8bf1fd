package dev.tine.bench.flink.internal;

import dev.tine.bench.internal.Bid;
import dev.tine.bench.internal.Bids;
import dev.tine.bench.internal.Figures;
import dev.tine.bench.internal.FlinkSetup;
import dev.tine.bench.internal.Nexmark;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAccumulator;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/**
 * One run of a query on Flink. Each number of its source stands for the next batch of bids. The
 * clock runs from the first of them, once the job is up, until the last is in keyed state.
 */
final class NexmarkRun {
  private final Queue<List<byte[]>> batches;
  private final CountDownLatch opening;
  private final LongAccumulator start = new LongAccumulator(Math::min, Long.MAX_VALUE);
  private final LongAccumulator end = new LongAccumulator(Math::max, Long.MIN_VALUE);
  private final Queue<long[]> state = new ConcurrentLinkedQueue<>();

  private record Watcher(Shared<NexmarkRun> run, Nexmark query)
      implements Keep.Reader<Long, long[]> {
    @Override
    public void opened() {
      run.get().opening.countDown();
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

  private NexmarkRun(Bids bids, int parallelism) {
    batches = new ConcurrentLinkedQueue<>(bids.batches());
    opening = new CountDownLatch(parallelism);
  }

  static void measure(Figures figures, Bids bids) throws Exception {
    Map<String, Nexmark.Contender> contenders = new LinkedHashMap<>();
    for (FlinkSetup setup : FlinkSetup.NEXMARK) {
      contenders.put(setup.name(), (query, input) -> run(query, input, setup));
    }
    for (Nexmark query : Nexmark.values()) {
      query.race(figures, bids, contenders);
    }
  }

  private static Nexmark.Run run(Nexmark query, Bids bids, FlinkSetup setup) throws Exception {
    NexmarkRun run = new NexmarkRun(bids, setup.parallelism());
    try (Cluster cluster = new Cluster();
        Shared<NexmarkRun> shared = new Shared<>(NexmarkRun.class, run)) {
      StreamExecutionEnvironment flink = cluster.environment(setup.parallelism());
      DataStream<long[]> input =
          flink
              .fromSequence(1, bids.batches().size())
              .flatMap(
                  (Long number, Collector<long[]> out) -> shared.get().next(query, out),
                  Numbers.TYPE);
      NexmarkQueries.aggregation(query).keep(input, setup.combining(), new Watcher(shared, query));
      flink.execute(query + " " + setup.name());
    }
    return new Nexmark.Run(
        (double) (run.end.get() - run.start.get()) / 1e6, List.copyOf(run.state));
  }

  private void next(Nexmark query, Collector<long[]> out) throws InterruptedException {
    opening.await();
    start.accumulate(System.nanoTime());
    for (byte[] record : batches.remove()) {
      NexmarkQueries.emit(query, Bid.decode(record), out);
    }
  }
}
