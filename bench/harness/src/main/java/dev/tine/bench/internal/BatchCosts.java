package dev.tine.bench.internal;

import dev.tine.emulators.internal.Tables;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * What a batch is billed for in the steady state: capacity as the emulator reports it, and round
 * trips and time on the memory store with a delay.
 */
final class BatchCosts {
  static final List<Integer> SIZES = List.of(1, 10, 100, 1_000, 10_000);

  /** Enough batches for two rounds of merging files, or to average over lists of ids. */
  private static final int MANY_BATCHES = 32;

  /** Events that go before those with ids by subject, so that their lists are partly full. */
  private static final int BACKLOG = 20_000;

  /** Where a batch comes from. */
  enum Via {
    KINESIS,
    SQS
  }

  /** A topology and its input. */
  record Case(
      String name, String label, Supplier<Workload> workload, String storage, Via via, Ids ids) {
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
          words("words", "Word count", "plain"),
          words("packed", "Word count, packed", "packed"),
          words("files", "Word count, in files", "files"),
          meters("meters", "100 meters", "plain", Via.KINESIS, Ids.NONE),
          meters("metersPacked", "100 meters, packed", "packed", Via.KINESIS, Ids.NONE),
          meters("sqs", "100 meters, from SQS", "plain", Via.SQS, Ids.NONE),
          meters("ids", "100 meters, event ids", "plain", Via.KINESIS, Ids.EACH),
          meters("lists", "100 meters, ids by subject", "plain", Via.KINESIS, Ids.BY_SUBJECT),
          meters(
              "sqsLists",
              "100 meters, ids by subject, from SQS",
              "plain",
              Via.SQS,
              Ids.BY_SUBJECT));

  private final Case test;
  private final Workload workload;
  private final MeteredFiles files = new MeteredFiles(new MemoryFileStore());
  private final Job job;
  private final Writer writer;
  private final Totals totals = new Totals();
  private Instant time = Instant.parse("2026-03-02T12:00:00Z");
  private double millis;

  private BatchCosts(Case test, OrderedStore store) {
    this.test = test;
    this.workload = test.workload().get();
    Job inTable = Job.of(store, test.storage(), workload, test.ids());
    this.job = test.storage().equals("files") ? inTable.inFiles(files) : inTable;
    this.writer = new Writer(job, 0);
    // Only packed state needs a long history first, since only a bucket's size depends on how
    // large the counts have grown.
    writer.ingest(messages(workload.history(test.storage().equals("packed") ? 1_000_000 : 0), 1));
  }

  private static Case words(String name, String label, String storage) {
    return new Case(name, label, Workload::sentences, storage, Via.KINESIS, Ids.NONE);
  }

  private static Case meters(String name, String label, String storage, Via via, Ids ids) {
    return new Case(name, label, Workload::meters, storage, via, ids);
  }

  /** Two cases run at once. A timed one has a single thread, and so a core to itself. */
  static void measure(Figures figures) {
    Threads.share(2, CASES.size(), i -> countOnEmulator(figures, CASES.get(i)));
    Threads.share(2, CASES.size(), i -> timeInMemory(figures, CASES.get(i)));
  }

  private static void countOnEmulator(Figures figures, Case test) {
    try (Dynamo dynamo = new Dynamo(Duration.ZERO)) {
      Dynamo.Meter meter = new Dynamo.Meter();
      Tables tables = dynamo.newTables();
      StagedStore staged = new StagedStore(dynamo.store(tables, meter));
      BatchCosts costs = new BatchCosts(test, staged);
      dynamo.load(tables, staged.release());
      costs.units(figures, meter);
    }
  }

  private static void timeInMemory(Figures figures, Case test) {
    DelayedStore store = new DelayedStore(new MemoryStore(), Duration.ZERO);
    new BatchCosts(test, store).time(figures, store);
  }

  private void units(Figures figures, Dynamo.Meter meter) {
    eachSize(
        size -> {
          meter.reset();
          files.take();
          int batches = send(size);
          MeteredFiles.Requests requests = files.take();
          figures.put(test.figure(size, "writes"), meter.writes().sum() / batches);
          figures.put(test.figure(size, "reads"), meter.reads().sum() / batches);
          figures.put(test.figure(size, "puts"), requests.puts() / batches);
          figures.put(test.figure(size, "files"), requests.writeUnits() / batches);
        });
  }

  private void time(Figures figures, DelayedStore store) {
    files.delay();
    eachSize(
        size -> {
          store.setRoundTrip(DelayedStore.ROUND_TRIP);
          store.takeRoundTrips();
          millis = 0;
          int batches = send(size);
          figures.put(test.figure(size, "trips"), (double) store.takeRoundTrips() / batches);
          figures.put(test.figure(size, "millis"), millis / batches);
          store.setRoundTrip(Duration.ZERO);
        });
  }

  private void eachSize(IntConsumer measurement) {
    for (int size : SIZES) {
      if (size <= test.largest()) {
        if (test.ids() == Ids.BY_SUBJECT) {
          writer.ingest(messages(workload.next(BACKLOG), size));
        }
        measurement.accept(size);
      }
    }
    job.check(totals);
  }

  /** Sends batches of a size, and returns how many. Those of even cost are fewer when large. */
  private int send(int size) {
    boolean uneven = test.storage().equals("files") || test.ids() == Ids.BY_SUBJECT;
    int batches = uneven ? MANY_BATCHES : Math.max(1, Math.min(20, 2_000 / size));
    for (int i = 0; i < batches; i++) {
      List<Message> messages = messages(workload.next(size), size);
      long start = System.nanoTime();
      writer.ingest(messages);
      millis += Figures.millisSince(start);
    }
    return batches;
  }

  /** Events with ids also have times, so many to a second. */
  private List<Message> messages(List<String> records, int perSecond) {
    totals.add(records);
    List<String> events = new ArrayList<>();
    for (String record : records) {
      time = time.plusNanos(1_000_000_000 / perSecond);
      events.add(test.ids() == Ids.NONE ? record : Job.withId(record, time));
    }
    return test.via() == Via.SQS ? Writer.fromQueue(events) : writer.fromShard(events);
  }
}
