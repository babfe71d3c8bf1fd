package dev.tine.bench.internal;

import dev.tine.definition.internal.Role;
import dev.tine.internal.Host;
import dev.tine.internal.ingest.Deploy;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.operate.Progress;
import dev.tine.internal.read.Events;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.ForwardingStore;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Stores;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/** What a history costs to write, to list for one subject, and to rebuild a state from. */
final class HistoryCosts {
  static final List<Integer> BATCHES = List.of(10_000, 1_000, 100);
  static final List<Integer> OTHER_SUBJECTS = List.of(99, 9_900);

  /** A history of so many events, which were sent in batches of this size. */
  record Rebuild(int events, int batch) {
    String figure(String what) {
      return "history.rebuild." + events + "." + batch + "." + what;
    }
  }

  static final List<Rebuild> REBUILDS =
      List.of(
          new Rebuild(10_000, 100),
          new Rebuild(10_000, 1_000),
          new Rebuild(10_000, 10_000),
          new Rebuild(100_000, 10_000),
          new Rebuild(1_000_000, 10_000));

  private static final int EVENTS = 10_000;
  private static final int MOST_BATCHES = 20;
  private static final int SUBJECTS = 100;

  private HistoryCosts() {}

  static void measure(Figures figures) {
    try (Dynamo dynamo = new Dynamo(Duration.ZERO)) {
      for (int batch : BATCHES) {
        figures.put("history.writes." + batch + ".without", writeUnits(dynamo, false, batch));
        figures.put("history.writes." + batch + ".with", writeUnits(dynamo, true, batch));
      }
      list(figures, dynamo);
    }
    time(new Figures(), new Rebuild(100_000, 10_000)); // This only warms up.
    for (Rebuild test : REBUILDS) {
      time(figures, test);
      figures.put(test.figure("live"), liveBytes(test) / 1e6);
    }
  }

  /** Write units for each event. */
  private static double writeUnits(Dynamo dynamo, boolean history, int batch) {
    Dynamo.Meter meter = new Dynamo.Meter();
    Job job = Usage.job(dynamo.store(dynamo.newTables(), meter), history, 1);
    Usage usage = new Usage();
    int events = Math.min(EVENTS, MOST_BATCHES * batch);
    send(new Writer(job, 0), usage, events, batch);
    usage.check(job, 1);
    return meter.writes().sum() / events;
  }

  /** Lists one subject's 100 events, and again once there are more subjects with an event each. */
  private static void list(Figures figures, Dynamo dynamo) {
    Dynamo.Meter meter = new Dynamo.Meter();
    DelayedStore store = new DelayedStore(dynamo.store(dynamo.newTables(), meter), Duration.ZERO);
    Job job = Usage.job(store, true, 1);
    Usage usage = new Usage();
    Writer writer = new Writer(job, 0);
    send(writer, usage, EVENTS, 1_000);
    int subjects = SUBJECTS;
    for (int others : OTHER_SUBJECTS) {
      int more = others + 1 - subjects;
      writer.send(usage.next(more, subjects, more));
      subjects += more;
      meter.reset();
      store.takeRoundTrips();
      listFirstSubject(job);
      figures.put("history.list." + others + ".reads", meter.reads().sum());
      figures.put("history.list." + others + ".trips", (double) store.takeRoundTrips());
    }
  }

  private static void listFirstSubject(Job job) {
    Events.Filter filter = new Events.Filter(Usage.subject(0), Instant.MIN, Instant.MAX);
    int found = 0;
    Cursor cursor = null;
    do {
      Events.Page page = job.queries().events(filter, cursor);
      found += page.events().size();
      cursor = page.next();
    } while (cursor != null);
    if (found != EVENTS / SUBJECTS) {
      throw new IllegalStateException("The history lists " + found + " events of the subject.");
    }
  }

  private static void time(Figures figures, Rebuild test) {
    DelayedStore store = new DelayedStore(new MemoryStore(), DelayedStore.ROUND_TRIP);
    Usage usage = new Usage();
    Writer writer = new Writer(Usage.job(store, true, 10), 0);
    figures.put(test.figure("ingest.millis"), send(writer, usage, test.events(), test.batch()));
    figures.put(test.figure("ingest.trips"), (double) store.takeRoundTrips());
    Job mended = Usage.job(store, true, 3);
    long start = System.nanoTime();
    rebuild(mended);
    figures.put(test.figure("millis"), Figures.millisSince(start));
    figures.put(test.figure("trips"), (double) store.takeRoundTrips());
    usage.check(mended, 3);
  }

  /**
   * The most that a full collection leaves at a write of cells, above what it left at the start. A
   * long history is looked at in fewer of its writes, since each collection takes long.
   */
  private static double liveBytes(Rebuild test) {
    OrderedStore memory = new MemoryStore();
    send(new Writer(Usage.job(memory, true, 10), 0), new Usage(), test.events(), test.batch());
    AtomicLong most = new AtomicLong();
    AtomicLong writes = new AtomicLong();
    int stride = Math.max(1, test.events() / 250_000);
    OrderedStore watching =
        new ForwardingStore(memory) {
          @Override
          public List<Put> put(List<Put> puts) {
            if (puts.get(0).item() instanceof Cell && writes.getAndIncrement() % stride == 0) {
              most.accumulateAndGet(Growth.usedHeap(), Math::max);
            }
            return super.put(puts);
          }
        };
    long before = Growth.usedHeap();
    rebuild(Usage.job(watching, true, 3));
    return (double) (most.get() - before);
  }

  /** Returns the milliseconds that ingest has taken. */
  private static double send(Writer writer, Usage usage, int events, int batch) {
    double millis = 0;
    for (int sent = 0; sent < events; sent += batch) {
      var messages = writer.fromShard(usage.next(batch, 0, SUBJECTS));
      long start = System.nanoTime();
      writer.ingest(messages);
      millis += Figures.millisSince(start);
    }
    return millis;
  }

  /** Runs it as a new deploy, in steps as long as the gateway allows. */
  private static void rebuild(Job job) {
    Operations operations =
        new Operations(
            new Ingestor(job.plan(), Stores.of(job.store()), Host.system(), Deploy.of("mended")));
    OptionalLong id = OptionalLong.empty();
    Progress progress;
    do {
      long deadline = System.currentTimeMillis() + Role.GATEWAY_TIMEOUT.toMillis();
      progress = operations.rebuild(Job.STATE, new Operations.Options(false, false), id, deadline);
      id = progress.id();
    } while (!progress.isDone());
  }
}
