package dev.tine.bench.internal;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Topology;
import dev.tine.internal.Host;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.MemoryStore;
import dev.tine.internal.store.Stores;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;

/** A topology on its stores. Word count has the names of examples/wordcount. */
record Job(Plan plan, Stores stores, Host host) {
  static final String STREAM = "sentences";
  static final String STATE = "counts";
  static final String FUNCTION = "words";

  private static final int ROWS_PER_PAGE = 10_000;

  Job(Topology topology, Stores stores) {
    this(Plan.of(topology), stores, Host.system());
  }

  /** An empty table and an empty bucket on the heap. */
  static Stores inMemory() {
    return Stores.of(new MemoryStore(), new MemoryFileStore());
  }

  /** Word count on default storage. */
  static Job words(Stores stores) {
    return new Job(wordCount(Storage.runs()), stores);
  }

  static Topology wordCount(Storage storage) {
    Topology topology = new Topology("wordcount");
    State<String, Long> counts =
        topology
            .newStream(STREAM, Decoders.text())
            .each(Workload::split)
            .groupBy(word -> word)
            .persistentAggregate(STATE, Aggregators.count(), storage);
    topology
        .newDrpcStream(FUNCTION)
        .each(Workload::split)
        .stateQuery(counts)
        .filterNull()
        .aggregate(Aggregators.sum());
    return topology;
  }

  /** The same job on the same data, with its requests counted and in simulated time. */
  Job simulated(Meter meter, SimulatedHost simulated) {
    return new Job(plan, meter.around(stores, simulated), simulated);
  }

  /** What a new copy of the query function holds. */
  Queries queries() {
    return new Queries(plan, stores, host);
  }

  /** Reads every key of a state, with its value, in pages. */
  void export(String state, BiConsumer<Object, Object> rows) {
    export(plan.state(state), rows);
  }

  private <R> void export(StateSpec<?, ?, R> state, BiConsumer<Object, Object> rows) {
    Queries queries = queries();
    AtomicLong count = new AtomicLong();
    Cursor cursor = null;
    do {
      cursor =
          queries.range(
              state,
              Queries.Range.ALL,
              cursor,
              (key, value) -> {
                rows.accept(state.keys().decode(key), value);
                return count.incrementAndGet() % ROWS_PER_PAGE != 0;
              });
    } while (cursor != null);
  }

  /** The values that the state has for some keys of one text part. */
  List<?> values(Queries queries, List<String> keys) {
    StateSpec<?, ?, ?> state = plan.state(STATE);
    return queries.values(
        state, keys.stream().map(key -> state.keys().prefix(List.of(key))).toList());
  }

  void check(Totals totals) {
    Queries queries = queries();
    totals.check("Tine", words -> values(queries, words));
  }
}
