package dev.tine.bench.flink.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.bench.internal.Figures;
import dev.tine.bench.internal.FlinkSetup;
import dev.tine.bench.internal.MemoryIngest;
import dev.tine.bench.internal.Part;
import dev.tine.bench.internal.Rate;
import dev.tine.bench.internal.Totals;
import dev.tine.bench.internal.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/**
 * Flink's side of the race. Its source is a checkpointed sequence of numbers, each of which stands
 * for a batch of records as bytes. Once the time is up the rest stand for nothing, so the job ends.
 */
final class WordCount {
  /** More batches than any subtask reaches, and few enough to run through in a moment. */
  private static final long NUMBERS_PER_SUBTASK = 500_000;

  private final List<String> history;
  private final List<List<String>> pool;
  private final List<List<byte[]>> bytes = new ArrayList<>();
  private final AtomicLongArray timesSent = new AtomicLongArray(MemoryIngest.POOL);
  private final AtomicLong records = new AtomicLong();
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private final Map<String, Long> counts = new ConcurrentHashMap<>();
  private volatile boolean stopped;

  private WordCount() {
    Workload workload = Workload.sentences();
    history = workload.history(0);
    pool = workload.next(MemoryIngest.POOL, MemoryIngest.BATCH);
    pool.forEach(batch -> bytes.add(batch.stream().map(text -> text.getBytes(UTF_8)).toList()));
  }

  static void measure(Part part, Figures figures) throws Exception {
    Duration warmUp = MemoryIngest.WARM_UP.multipliedBy(2);
    for (FlinkSetup setup : part.some(FlinkSetup.WORD_COUNT)) {
      try (Cluster cluster = new Cluster();
          Shared<WordCount> job = new Shared<>(WordCount.class, new WordCount())) {
        figures.put(
            setup.name() + ".rate",
            rate(cluster, job, setup, part.time(warmUp), part.time(MemoryIngest.TIME)));
      }
      warmUp = MemoryIngest.WARM_UP;
    }
  }

  private static double rate(
      Cluster cluster, Shared<WordCount> shared, FlinkSetup setup, Duration warmUp, Duration time)
      throws Exception {
    StreamExecutionEnvironment flink = cluster.environment(setup.parallelism());
    DataStream<String> words =
        flink
            .fromSequence(0, NUMBERS_PER_SUBTASK * setup.parallelism())
            .flatMap(
                (Long number, Collector<String> out) -> shared.get().split(number, out),
                Types.STRING);
    new Aggregation<>((String word) -> word, Types.STRING, new Count<>(), Count.TYPE)
        .keep(
            words,
            setup.combining(),
            (word, count) -> shared.get().counts.put(word, count.getValue()));
    WordCount job = shared.get();
    CompletableFuture<?> result = flink.executeAsync(setup.name()).getJobExecutionResult();
    CompletableFuture.anyOf(job.started, result).join();
    double rate = Rate.of(job.records::get, warmUp, time);
    job.stopped = true;
    result.join();
    job.check();
    return rate;
  }

  /** The first number brings every word into the state. */
  private void split(long number, Collector<String> out) {
    if (number == 0) {
      history.forEach(record -> Workload.split(record).forEach(out::collect));
      started.complete(true);
    } else if (!stopped) {
      int batch = (int) (number % bytes.size());
      for (byte[] record : bytes.get(batch)) {
        for (String word : Workload.split(new String(record, UTF_8))) {
          out.collect(word);
        }
      }
      timesSent.incrementAndGet(batch);
      records.addAndGet(MemoryIngest.BATCH);
    }
  }

  private void check() {
    Totals totals = new Totals().add(history);
    for (int batch = 0; batch < pool.size(); batch++) {
      totals.add(pool.get(batch), timesSent.get(batch));
    }
    totals.check("Flink", words -> words.stream().map(counts::get).toList());
  }
}
