package dev.tine.bench.internal;

import dev.tine.Storage;
import dev.tine.internal.catalog.Database;
import dev.tine.internal.log.Tuning;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a month of a steady stream costs, from the requests that the engine makes in simulated time.
 * The copies of the function take turns, evenly spread over each second.
 */
final class Costs {
  /** A new on-demand stream has this many shards, each of which cuts its own batches. */
  static final int SHARDS = 4;

  /** Enough for checkpoints, compaction and clean-up to have begun, and then for two clean-ups. */
  private static final int BATCHES = 2 * Tuning.SHIPPED.folderTxids();

  private static final Instant START = Instant.parse("2026-03-02T12:00:00Z");

  /** How long the construct's bucket keeps a file that has been deleted. */
  private static final Duration DELETED_FILES_KEPT = Duration.ofDays(36);

  /** Where a batch comes from. */
  enum Via {
    KINESIS,
    SQS,
    HTTP
  }

  /** A job at so many events a second, and the part of bench/run that measures it. */
  record Case(String part, String label, Supplier<Traffic> traffic, Via via, int rate) {
    String figure(String what) {
      return "cost.%s.%d.%s".formatted(label, rate, what);
    }

    int batchesPerSecond() {
      return via == Via.HTTP ? rate : Math.min(rate, SHARDS);
    }

    double total(Figures f) {
      return BILL.stream().mapToDouble(line -> f.get(figure(line))).sum();
    }
  }

  /** The figures that add up to a month's bill. */
  static final List<String> BILL = List.of("table", "files", "lambda", "storage");

  static final Case IDS_BY_SUBJECT = billing("billing", 1_000);
  static final Case IDS_EACH =
      new Case(
          "sources",
          "Billing, `dedupeBy` alone",
          () -> new BillingTraffic(false),
          Via.KINESIS,
          1_000);
  static final Case WORDS =
      new Case("words", "Word count", () -> new WordTraffic(Storage.runs()), Via.KINESIS, 10_000);
  static final List<Case> BILLING =
      List.of(
          billing("billing-light", 1),
          billing("billing-light", 100),
          IDS_BY_SUBJECT,
          billing("billing-peak", 10_000));
  static final List<Case> OTHERS =
      List.of(
          IDS_EACH,
          new Case("sources", "Billing, from SQS", () -> new BillingTraffic(true), Via.SQS, 100),
          new Case(
              "sources",
              "Billing, a request an event",
              () -> new BillingTraffic(true),
              Via.HTTP,
              8),
          WORDS,
          new Case(
              "cells",
              "Word count, in cells",
              () -> new WordTraffic(Storage.opaque()),
              Via.KINESIS,
              1_000));

  private final Case test;
  private final Traffic traffic;
  private final Meter meter = new Meter();
  private final SimulatedHost host = new SimulatedHost(START.minusSeconds(3_600), Duration.ZERO);
  private final Job job;
  private final List<Writer> writers;
  private final List<IngestFunction> functions;
  private final Events events = new Events();
  private int sent;

  private Costs(Case test) {
    this.test = test;
    traffic = test.traffic().get();
    job = new Job(traffic.topology(), Job.inMemory()).simulated(meter, host);
    writers = IntStream.rangeClosed(1, SHARDS).mapToObj(shard -> new Writer(job, shard)).toList();
    functions = Stream.generate(() -> new IngestFunction(job)).limit(SHARDS).toList();
  }

  private static Case billing(String part, int rate) {
    return new Case(part, "Billing", () -> new BillingTraffic(true), Via.KINESIS, rate);
  }

  static List<Case> cases() {
    return Stream.concat(BILLING.stream(), OTHERS.stream()).toList();
  }

  static void measure(Part part, Figures figures) {
    for (Case test : cases()) {
      if (test.part().equals(part.name())) {
        new Costs(test).measure(figures, part.size(BATCHES, SHARDS));
      }
    }
  }

  private void measure(Figures figures, int batches) {
    traffic.prepare(job);
    send(batches);
    double bytesBefore = bytesInRuns();
    meter.reset();
    double millis = send(batches);
    double seconds = (double) batches / test.batchesPerSecond();
    double perMonth = Prices.SECONDS_PER_MONTH / seconds;
    figures.put(test.figure("table"), perMonth * meter.tableDollars());
    figures.put(test.figure("files"), perMonth * meter.fileDollars());
    figures.put(test.figure("lambda"), perMonth * Prices.lambda(batches, millis));
    figures.put(test.figure("units"), meter.allWriteUnits() / batches);
    double written = meter.get(Meter.Of.FILE_BYTES_WRITTEN) / seconds;
    double receipts = meter.get(Meter.Of.RECEIPT_BYTES) / seconds;
    // Only ids and a history go on growing. Word count's keys were all there before.
    double kept = bytesInRuns();
    if (job.plan().keepsHistory()) {
      kept += (kept - bytesBefore) / seconds * (double) BillingTraffic.KEEP.toSeconds();
    }
    figures.put(
        test.figure("storage"),
        kept * Prices.FILE_BYTE_MONTH
            + receipts * (double) BillingTraffic.KEEP.toSeconds() * Prices.TABLE_BYTE_MONTH);
    figures.put(
        test.figure("backups"),
        written * (double) DELETED_FILES_KEPT.toSeconds() * Prices.FILE_BYTE_MONTH);
    traffic.check(job);
  }

  /** Returns the milliseconds that the invocations take. */
  private double send(int batches) {
    double millis = 0;
    for (int end = sent + batches; sent < end; sent++) {
      Instant time = START.plusMillis(1_000L * sent / test.batchesPerSecond());
      List<String> records =
          traffic.next(sent % SHARDS, test.rate() / test.batchesPerSecond(), time);
      Runnable invocation = invocation(sent % SHARDS, records, time);
      host.moveTo(time);
      double before = host.busyMillis();
      invocation.run();
      millis += host.busyMillis() - before;
    }
    return millis;
  }

  private Runnable invocation(int shard, List<String> records, Instant time) {
    if (test.via() == Via.KINESIS) {
      byte[] event = events.kinesis(1 + shard, records, time);
      return () -> functions.get(shard).invoke(event);
    }
    Writer writer = writers.get(shard);
    return () ->
        writer.ingest(
            test.via() == Via.SQS ? writer.fromQueue(records) : writer.fromRequest(records));
  }

  private double bytesInRuns() {
    return new Database(job.plan(), job.stores(), host, Tuning.SHIPPED)
        .read(view -> view.snapshot().head().manifest()).trees().values().stream()
            .flatMap(tree -> tree.runs().stream())
            .flatMap(run -> run.files().stream())
            .mapToDouble(file -> file.shape().size())
            .sum();
  }
}
