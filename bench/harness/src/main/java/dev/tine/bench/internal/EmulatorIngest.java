package dev.tine.bench.internal;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Write units and throughput on the DynamoDB emulator, beside the per-record patterns. */
final class EmulatorIngest {
  static final List<Integer> BATCHES = List.of(10_000, 1_000, 100);

  private static final int HISTORY = 1_000_000;

  private EmulatorIngest() {}

  static void measure(Figures figures) {
    for (String storage : Job.STORAGES) {
      try (Dynamo dynamo = new Dynamo(Duration.ZERO)) {
        tine(figures, dynamo, storage);
      }
    }
    try (Dynamo dynamo = new Dynamo(Duration.ZERO)) {
      perRecord(figures, dynamo);
    }
  }

  private static void tine(Figures figures, Dynamo dynamo, String storage) {
    Workload workload = Workload.sentences();
    Dynamo.Meter meter = new Dynamo.Meter();
    Job job = Job.of(dynamo.store(dynamo.newTables(), meter), storage, workload);
    List<String> history = workload.history(HISTORY);
    new Writer(job, 0).send(history);
    Totals totals = new Totals().add(history);

    // A writer that remembers no cell, so the reads that fill its cache are in the figures.
    Writer writer = new Writer(job, 1);
    for (int size : BATCHES) {
      List<List<String>> batches = workload.next(size == 10_000 ? 2 : 6, size);
      meter.reset();
      String name = "ingest." + storage + "." + size;
      figures.put(name + ".rate", rate(batches, writer::send, totals));
      figures.put(name + ".units", meter.writes().sum() / batches.size());
      figures.put(
          "ingest.transactions." + size + ".units",
          batches.stream().mapToLong(PerRecord::transactionUnits).average().orElseThrow());
      figures.put(
          "ingest.keys." + size,
          batches.stream()
              .mapToInt(batch -> new Totals().add(batch).counts().size())
              .average()
              .orElseThrow());
    }
    job.check(totals);
  }

  private static void perRecord(Figures figures, Dynamo dynamo) {
    Workload workload = Workload.sentences();
    Totals totals = new Totals().add(workload.history(HISTORY));
    PerRecord pattern = new PerRecord(dynamo.client(), dynamo.newTables());
    pattern.fill(dynamo, totals.counts());
    List<String> warmUp = workload.next(1_000);
    pattern.send(warmUp);
    totals.add(warmUp);
    for (int size : BATCHES) {
      List<List<String>> batches = workload.next(Math.max(1, 1_000 / size), size);
      figures.put("ingest.perRecord." + size + ".rate", rate(batches, pattern::send, totals));
    }
    pattern.check(totals);
  }

  /** Records a second. */
  private static double rate(
      List<List<String>> batches, Consumer<List<String>> contender, Totals totals) {
    long start = System.nanoTime();
    batches.forEach(contender);
    double millis = Figures.millisSince(start);
    batches.forEach(totals::add);
    return 1e3 * batches.size() * batches.get(0).size() / millis;
  }
}
