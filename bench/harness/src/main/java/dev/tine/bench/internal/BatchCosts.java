package dev.tine.bench.internal;

import dev.tine.internal.ingest.Message;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * What a batch is billed for in the steady state: capacity as the emulator reports it, and round
 * trips and time on the memory store with a delay.
 */
final class BatchCosts {
  static final List<Integer> SIZES = List.of(1, 10, 100, 1_000, 10_000);

  /** Where a batch comes from. */
  enum Via {
    KINESIS,
    SQS,
    KINESIS_WITH_IDS
  }

  /** A topology and its input. */
  record Case(String name, String label, Supplier<Workload> workload, String storage, Via via) {
    String figure(int size, String what) {
      return "batch." + name + "." + size + "." + what;
    }

    /** The CDK construct takes at most 1,000 messages from a queue at once. */
    int largest() {
      return via == Via.SQS ? 1_000 : 10_000;
    }
  }

  static final List<Case> CASES =
      List.of(
          new Case("words", "Word count", Workload::sentences, "plain", Via.KINESIS),
          new Case("packed", "Word count, packed", Workload::sentences, "packed", Via.KINESIS),
          new Case("meters", "100 meters", Workload::meters, "plain", Via.KINESIS),
          new Case("metersPacked", "100 meters, packed", Workload::meters, "packed", Via.KINESIS),
          new Case("sqs", "100 meters, from SQS", Workload::meters, "plain", Via.SQS),
          new Case(
              "ids", "100 meters, event ids", Workload::meters, "plain", Via.KINESIS_WITH_IDS));

  private final Case test;
  private final Workload workload;
  private final Job job;
  private final Writer writer;
  private final Totals totals = new Totals();
  private double millis;

  private BatchCosts(Case test, OrderedStore store) {
    this.test = test;
    this.workload = test.workload().get();
    this.job =
        test.via() == Via.KINESIS_WITH_IDS
            ? Job.withEventIds(store)
            : Job.of(store, test.storage(), workload);
    this.writer = new Writer(job, 0);
    // Only packed state needs a long history first, since only a bucket's size depends on how
    // large the counts have grown.
    writer.ingest(messages(workload.history(test.storage().equals("packed") ? 1_000_000 : 0)));
  }

  static void measure(Figures figures) {
    for (Case test : CASES) {
      try (Dynamo dynamo = new Dynamo(Duration.ZERO)) {
        Dynamo.Meter meter = new Dynamo.Meter();
        new BatchCosts(test, dynamo.store(dynamo.newTables(), meter)).units(figures, meter);
      }
      DelayedStore store = new DelayedStore(new MemoryStore(), Duration.ZERO);
      new BatchCosts(test, store).time(figures, store);
    }
  }

  private void units(Figures figures, Dynamo.Meter meter) {
    eachSize(
        size -> {
          meter.reset();
          int batches = send(size);
          figures.put(test.figure(size, "writes"), meter.writes().sum() / batches);
          figures.put(test.figure(size, "reads"), meter.reads().sum() / batches);
        });
  }

  private void time(Figures figures, DelayedStore store) {
    store.setRoundTrip(DelayedStore.ROUND_TRIP);
    eachSize(
        size -> {
          store.takeRoundTrips();
          millis = 0;
          int batches = send(size);
          figures.put(test.figure(size, "trips"), (double) store.takeRoundTrips() / batches);
          figures.put(test.figure(size, "millis"), millis / batches);
        });
  }

  private void eachSize(IntConsumer measurement) {
    SIZES.stream().filter(size -> size <= test.largest()).forEach(measurement::accept);
    job.check(totals);
  }

  /** Sends batches of a size, more of them the smaller it is, and returns how many. */
  private int send(int size) {
    int batches = Math.max(1, Math.min(20, 2_000 / size));
    for (List<String> records : workload.next(batches, size)) {
      List<Message> messages = messages(records);
      long start = System.nanoTime();
      writer.ingest(messages);
      millis += Figures.millisSince(start);
    }
    return batches;
  }

  private List<Message> messages(List<String> records) {
    totals.add(records);
    return switch (test.via()) {
      case KINESIS -> writer.fromShard(records);
      case SQS -> Writer.fromQueue(records);
      case KINESIS_WITH_IDS ->
          writer.fromShard(records.stream().map(record -> UUID.randomUUID() + record).toList());
    };
  }
}
