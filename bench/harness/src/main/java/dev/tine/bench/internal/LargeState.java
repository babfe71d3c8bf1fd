package dev.tine.bench.internal;

import dev.tine.emulators.internal.Tables;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** What the size of a state in files does to cold functions, warm queries, time and memory. */
final class LargeState {
  static final List<Integer> KEYS = List.of(50_000, 100_000, 1_000_000);
  static final List<String> ROLES = List.of("commit", "query");

  private static final int STARTS = 3;
  private static final int BATCHES = 32;
  private static final Duration ASKING = Duration.ofSeconds(4);

  private final Figures figures;
  private final String name;
  private final Workload workload;

  private LargeState(Figures figures, int keys) {
    this.figures = figures;
    this.name = "large." + keys;
    this.workload = Workload.sentences(keys);
  }

  static void measure(Figures figures) throws IOException, InterruptedException {
    // This run only warms up.
    new LargeState(new Figures(), KEYS.get(0)).warm(false);
    for (int keys : KEYS) {
      measure(figures, keys);
    }
  }

  static void measure(Figures figures, int keys) throws IOException, InterruptedException {
    LargeState state = new LargeState(figures, keys);
    state.warm(true);
    state.cold();
  }

  private void warm(boolean withQueries) {
    DelayedStore store = new DelayedStore(new MemoryStore(), Duration.ZERO);
    MeteredFiles files = new MeteredFiles(new MemoryFileStore());
    Job job = Job.plain(store, Dollars.SHARDS).inFiles(files);
    Writer writer = new Writer(job, 0);
    Totals totals = new Totals();
    figures.put(name + ".fill", send(writer, everyKey(), totals));
    figures.put(
        name + ".batch",
        send(writer, workload.next(BATCHES, SteadyStream.BATCH), totals) / BATCHES);
    if (withQueries) {
      store.setRoundTrip(DelayedStore.ROUND_TRIP);
      files.delay();
      askUnder(name + ".saturating", job, new Load(job, 1, probedBatches()), totals);
      Load steady = new Load(job, Dollars.SHARDS, probedBatches(), Duration.ofSeconds(1), 1);
      askUnder(name + ".steady", job, steady, totals);
      store.setRoundTrip(Duration.ZERO);
    }
    job.check(totals);
  }

  /** Batches that each add the same to the keys that the queries name. */
  private List<List<String>> probedBatches() {
    List<List<String>> pool = workload.next(BATCHES, SteadyStream.BATCH - Contention.BATCH);
    pool.forEach(
        batch -> batch.addAll(Collections.nCopies(Contention.BATCH, Contention.FOUR_KEYS)));
    return pool;
  }

  private void askUnder(String figure, Job job, Load load, Totals totals) {
    Queries queries = job.queries();
    load.awaitCommit();
    Contention.isAnswered(queries);
    List<Double> millis = new ArrayList<>();
    int refused = 0;
    for (long end = System.nanoTime() + ASKING.toNanos(); System.nanoTime() < end; ) {
      long start = System.nanoTime();
      refused += Contention.isAnswered(queries) ? 0 : 1;
      millis.add(Figures.millisSince(start));
    }
    load.stop(totals);
    figures.put(figure + ".p50", Figures.median(millis));
    figures.put(figure + ".p99", Figures.quantile(millis, 0.99));
    figures.put(figure + ".count", millis.size());
    figures.put(figure + ".refused", refused);
  }

  private void cold() throws IOException, InterruptedException {
    try (Dynamo dynamo = new Dynamo(Duration.ZERO);
        FolderFiles files = new FolderFiles()) {
      Tables tables = dynamo.newTables();
      Job job = Job.plain(dynamo.store(tables, new Dynamo.Meter()), 1).inFiles(files);
      Writer writer = new Writer(job, 0);
      Totals totals = new Totals();
      send(writer, everyKey(), totals);
      send(writer, workload.next(BATCHES / 4, SteadyStream.BATCH), totals);
      String word = workload.words().get(0);
      for (String role : ROLES) {
        List<ColdFunction.Result> starts = new ArrayList<>();
        for (int start = 1; start <= STARTS; start++) {
          if (role.equals("commit")) {
            totals.add(List.of(word));
          }
          ColdFunction.Result result = ColdFunction.start(tables, files.root(), role, word, start);
          if (role.equals("query")) {
            Totals.require("Tine", word, "[[" + totals.counts().get(word) + "]]", result.reply());
          }
          starts.add(result);
        }
        starts.sort(Comparator.comparingDouble(ColdFunction.Result::millis));
        ColdFunction.Result median = starts.get(STARTS / 2);
        figures.put(name + "." + role + ".millis", median.millis());
        figures.put(name + "." + role + ".live", median.liveBytes() / 1e6);
        figures.put(name + "." + role + ".files", median.requests().gets());
        figures.put(name + "." + role + ".fetched", median.requests().bytesGot() / 1e6);
      }
      job.check(totals);
    }
  }

  private List<List<String>> everyKey() {
    List<String> records = workload.history(0);
    List<List<String>> batches = new ArrayList<>();
    for (int from = 0; from < records.size(); from += SteadyStream.BATCH) {
      batches.add(records.subList(from, Math.min(records.size(), from + SteadyStream.BATCH)));
    }
    return batches;
  }

  /** Returns the milliseconds that the batches took. */
  private static double send(Writer writer, List<List<String>> batches, Totals totals) {
    batches.forEach(totals::add);
    long start = System.nanoTime();
    batches.forEach(writer::send);
    return Figures.millisSince(start);
  }
}
