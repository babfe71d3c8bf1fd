package dev.tine.bench.internal;

import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;
import java.time.Duration;
import java.util.List;

/**
 * The bill for word count in files on a steady stream. Each of its shards has a copy of the
 * function, and all are handed a second's records at the same moment.
 */
final class SteadyStream {
  static final int EVENTS_PER_SECOND = 10_000;
  static final int BATCH = EVENTS_PER_SECOND / Dollars.SHARDS;

  /** How long the construct's bucket keeps a file that has been deleted. */
  private static final Duration DELETED_FILES_KEPT = Duration.ofDays(36);

  /** Both are whole numbers of a lane's rounds of merging. */
  private static final int WARM_UP_SECONDS = 16;

  private static final int SECONDS = 64;

  private final Workload workload = Workload.sentences();
  private final MeteredFiles files = new MeteredFiles(new MemoryFileStore()).delay();
  private final Totals totals = new Totals();
  private final Job job;
  private final Writers writers;

  /** One line of the bill: so many of something in each second, at a price for one. */
  record Line(String item, double perSecond, double price) {
    double perMonth() {
      return perSecond * price * Prices.SECONDS_PER_MONTH;
    }
  }

  private SteadyStream(OrderedStore store) {
    job = Job.plain(store, Dollars.SHARDS).inFiles(files);
    writers = new Writers(job, Dollars.SHARDS);
    List<String> history = workload.history(1_000_000);
    totals.add(history);
    new Writer(job, 0).send(history);
    run(WARM_UP_SECONDS);
    files.take();
    writers.takeMillis();
  }

  /** Requests are counted on the emulator, and the time is taken on the memory store. */
  static void measure(Figures figures) {
    try (Dynamo dynamo = new Dynamo(DelayedStore.ROUND_TRIP)) {
      Dynamo.Meter meter = new Dynamo.Meter();
      SteadyStream stream = new SteadyStream(dynamo.store(dynamo.newTables(), meter));
      meter.reset();
      stream.run(SECONDS);
      MeteredFiles.Requests requests = stream.files.take();
      figures.put("steady.writes", meter.writes().sum() / SECONDS);
      figures.put("steady.reads", meter.reads().sum() / SECONDS);
      figures.put("steady.puts", requests.puts() / SECONDS);
      figures.put("steady.lists", requests.lists() / SECONDS);
      figures.put("steady.gets", requests.gets() / SECONDS);
      figures.put("steady.bytes", requests.bytesPut() / SECONDS);
      stream.job.check(stream.totals);
    }
    SteadyStream stream =
        new SteadyStream(new DelayedStore(new MemoryStore(), DelayedStore.ROUND_TRIP));
    stream.run(SECONDS);
    figures.put("steady.millis", stream.writers.takeMillis() / SECONDS);
    stream.job.check(stream.totals);
  }

  static List<Line> bill(Figures f) {
    return List.of(
        new Line("DynamoDB write units", f.get("steady.writes"), Prices.WRITE_UNIT),
        new Line("DynamoDB read units", f.get("steady.reads"), Prices.READ_UNIT),
        new Line("Files written", f.get("steady.puts"), Prices.FILE_PUT),
        new Line("Folders listed", f.get("steady.lists"), Prices.FILE_PUT),
        new Line("Files read", f.get("steady.gets"), Prices.FILE_GET),
        new Line("Invocations", Dollars.SHARDS, Prices.INVOCATION),
        new Line("GB-seconds", f.get("steady.millis") / 1e3, Prices.FUNCTION_SECOND));
  }

  static double perMonth(Figures f) {
    return bill(f).stream().mapToDouble(Line::perMonth).sum();
  }

  /** The storage of the deleted files that a restore would need. */
  static Line backups(Figures f) {
    double months = (double) DELETED_FILES_KEPT.toSeconds() / Prices.SECONDS_PER_MONTH;
    return new Line(
        "Backups: MB of files, kept once deleted",
        f.get("steady.bytes") / 1e6,
        1e6 * months * Prices.FILE_BYTE_MONTH);
  }

  private void run(int seconds) {
    for (int second = 0; second < seconds; second++) {
      List<List<String>> batches = workload.next(Dollars.SHARDS, BATCH);
      batches.forEach(totals::add);
      writers.deliver(batches, Writer::fromShard);
    }
  }
}
