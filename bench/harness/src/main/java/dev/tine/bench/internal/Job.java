package dev.tine.bench.internal;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Topology;
import dev.tine.internal.Host;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Stores;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;

/**
 * A topology on its stores. Word count stores what examples/wordcount does, under the same names.
 */
record Job(Plan plan, Stores stores) {
  static final String STREAM = "sentences";
  static final String STATE = "counts";
  static final String FUNCTION = "words";
  static final List<String> STORAGES = List.of("plain", "packed");

  Job(Plan plan, OrderedStore store) {
    this(plan, Stores.of(store));
  }

  static Job plain(OrderedStore store, int lanes) {
    return of(store, Storage.opaque(), lanes, Ids.NONE);
  }

  static Job of(OrderedStore store, String storage, Workload workload) {
    return of(store, storage, workload, Ids.NONE);
  }

  static Job of(OrderedStore store, String storage, Workload workload, Ids ids) {
    boolean packed = storage.equals("packed");
    return of(store, packed ? Storage.packed(workload.words().size()) : Storage.opaque(), 1, ids);
  }

  /** A record for a job with event ids. Its subject is the record itself. */
  static String withId(String record, Instant time) {
    return UUID.randomUUID() + "," + time + "," + record;
  }

  private static String field(String record, int index) {
    return record.split(",", -1)[index];
  }

  private static Job of(OrderedStore store, Storage storage, int lanes, Ids ids) {
    Topology topology = new Topology("wordcount");
    Source<String> source =
        ids.declare(
            topology.newStream(STREAM, Decoders.text()).parallelismHint(lanes),
            record -> field(record, 0),
            record -> field(record, 2),
            record -> Instant.parse(field(record, 1)));
    State<String, Long> counts =
        (ids == Ids.NONE ? source : source.map(record -> field(record, 2)))
            .each(Workload::split)
            .groupBy(word -> word)
            .persistentAggregate(STATE, Aggregators.count(), storage);
    topology
        .newDrpcStream(FUNCTION)
        .each(Workload::split)
        .stateQuery(counts)
        .filterNull()
        .aggregate(Aggregators.sum());
    return new Job(Plan.of(topology), store);
  }

  OrderedStore store() {
    return stores.home();
  }

  /** The same job with its states in memory, backed by files. */
  Job inFiles(FileStore files) {
    Map<String, Backing> bound = new HashMap<>();
    plan.states().forEach(state -> bound.put(state.name(), new Backing.Files("s3", files)));
    return new Job(plan, new Stores(store(), bound));
  }

  /** What a new copy of the query function holds. */
  Queries queries() {
    return new Queries(plan, stores, Host.system());
  }

  String encode(String word) {
    return plan.state(STATE).keys().prefix(List.of(word));
  }

  /** Reads every key of a state, with its value. */
  void export(String state, BiConsumer<Object, Object> rows) {
    export(plan.state(state), rows);
  }

  private <R> void export(StateSpec<?, ?, R> state, BiConsumer<Object, Object> rows) {
    Queries queries = queries();
    Cursor cursor = null;
    do {
      cursor =
          queries.export(
              state,
              cursor,
              (key, value) -> {
                rows.accept(state.keys().decode(key), value);
                return true;
              });
    } while (cursor != null);
  }

  void check(Totals totals) {
    Queries queries = queries();
    StateSpec<?, ?, ?> state = plan.state(STATE);
    totals.check("Tine", words -> queries.values(state, words.stream().map(this::encode).toList()));
  }
}
