package dev.tine.bench.internal;

import dev.tine.emulators.internal.Tables;
import dev.tine.internal.TineException;
import dev.tine.internal.http.QueryReplies;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.ledger.Ledger;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Stores;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntSupplier;

/**
 * Writers and readers on the same keys, with 5 ms added to each request. On the memory store that
 * shows the protocol's own limits. The emulator adds real requests, and runs out of processor.
 */
final class Contention {
  static final List<Integer> LANES = List.of(1, 2, 4, 8, 16);
  static final List<Integer> QUERY_LANES = List.of(1, 16);
  static final List<String> BACKENDS = List.of("memory", "emulator");
  static final int BATCH = 100;

  static final String FOUR_KEYS = "north east south west";
  private static final int READERS = 8;
  private static final int QUERIES = 3_200;
  private static final int IDLE_QUERIES = 300;
  private static final Duration WARM_UP = Duration.ofSeconds(2);

  private Contention() {}

  static void lanes(Figures figures) {
    try (Dynamo dynamo = new Dynamo(DelayedStore.ROUND_TRIP)) {
      for (String backend : BACKENDS) {
        // The first run only warms up, and the second replaces its figure.
        hotKey(figures, dynamo, backend, Collections.max(LANES));
        LANES.forEach(lanes -> hotKey(figures, dynamo, backend, lanes));
      }
    }
  }

  private static void hotKey(Figures figures, Dynamo dynamo, String backend, int lanes) {
    Job job = Job.plain(newStore(dynamo, backend).apply(new Dynamo.Meter()), lanes);
    Load load = saturate(job, "hot");
    double rate = Rate.of(load::records, Duration.ofSeconds(1), Duration.ofSeconds(2));
    figures.put("lanes." + backend + "." + lanes, rate);
    job.check(load.stop(new Totals()));
  }

  static void queries(Figures figures) {
    try (Dynamo dynamo = new Dynamo(DelayedStore.ROUND_TRIP)) {
      for (String backend : BACKENDS) {
        for (int lanes : QUERY_LANES) {
          Function<Dynamo.Meter, OrderedStore> store = newStore(dynamo, backend);
          Job job = Job.plain(store.apply(new Dynamo.Meter()), lanes);
          String name = "query." + backend + "." + lanes;
          Load load = saturate(job, FOUR_KEYS);
          Threads.pause(WARM_UP);
          ask(figures, name + ".busy", job, store, READERS, QUERIES);
          job.check(load.stop(new Totals()));
          ask(figures, name + ".idle", job, store, 1, IDLE_QUERIES);
        }
      }
    }
  }

  private static void ask(
      Figures figures,
      String name,
      Job job,
      Function<Dynamo.Meter, OrderedStore> opener,
      int readers,
      int queries) {
    Dynamo.Meter meter = new Dynamo.Meter();
    DelayedStore counting = new DelayedStore(opener.apply(meter), Duration.ZERO);
    Job reader = new Job(job.plan(), counting);
    Collection<Double> millis = new ConcurrentLinkedQueue<>();
    AtomicInteger refused = new AtomicInteger();
    Threads.start(
            readers,
            thread -> {
              Queries copy = reader.queries();
              for (int i = 0; i < queries / readers; i++) {
                long start = System.nanoTime();
                refused.addAndGet(isAnswered(copy) ? 0 : 1);
                millis.add(Figures.millisSince(start));
              }
            })
        .join();
    figures.put(name + ".count", queries);
    figures.put(name + ".p50", Figures.median(millis));
    figures.put(name + ".p99", Figures.quantile(millis, 0.99));
    figures.put(name + ".refused", refused.get());
    figures.put(name + ".trips", (double) counting.takeRoundTrips() / queries);
    figures.put(name + ".units", meter.reads().sum() / queries);
  }

  /** Every txid adds a batch to all four keys, so any other sum is part of one. */
  static boolean isAnswered(Queries queries) {
    try {
      String reply = new QueryReplies(queries).drpc(Job.FUNCTION, FOUR_KEYS);
      long sum = Long.parseLong(reply.substring(2, reply.length() - 2));
      Totals.require("Tine", "the part of a txid in " + reply, 0L, sum % (4 * BATCH));
      return true;
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.UNAVAILABLE) {
        throw e;
      }
      return false;
    }
  }

  /**
   * Starts a writer for each lane, and returns once they have met often enough to open them all.
   */
  private static Load saturate(Job job, String record) {
    int lanes = job.plan().lanes();
    Load load = new Load(job, lanes, List.of(Collections.nCopies(BATCH, record)));
    Ledger ledger = new Ledger(job.plan(), Stores.of(job.store()));
    IntSupplier open = () -> ledger.read(Heads.none(job.plan().addresses())).count();
    for (int wait = 0; wait < 50 && open.getAsInt() < lanes; wait++) {
      Threads.pause(Duration.ofMillis(100));
    }
    return load;
  }

  /** A new, empty store, as a way to open it with a meter. */
  private static Function<Dynamo.Meter, OrderedStore> newStore(Dynamo dynamo, String backend) {
    if (backend.equals("memory")) {
      OrderedStore store = new DelayedStore(new MemoryStore(), DelayedStore.ROUND_TRIP);
      return meter -> store;
    }
    Tables tables = dynamo.newTables();
    return meter -> dynamo.store(tables, meter);
  }
}
