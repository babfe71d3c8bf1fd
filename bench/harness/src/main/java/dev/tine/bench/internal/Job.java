package dev.tine.bench.internal;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Topology;
import dev.tine.internal.Host;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Stores;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A topology on its stores. Word count stores what examples/wordcount does, under the same names. */
record Job(Plan plan, Stores stores) {
  static final String STREAM = "sentences";
  static final String STATE = "counts";
  static final String FUNCTION = "words";
  static final List<String> STORAGES = List.of("plain", "packed");

  /** The length of the UUID that leads a record with an event id. */
  private static final int ID_LENGTH = 36;

  Job(Plan plan, OrderedStore store) {
    this(plan, Stores.of(store));
  }

  static Job plain(OrderedStore store, int lanes) {
    return of(store, Storage.opaque(), lanes, false);
  }

  static Job of(OrderedStore store, String storage, Workload workload) {
    boolean packed = storage.equals("packed");
    return of(store, packed ? Storage.packed(workload.words().size()) : Storage.opaque(), 1, false);
  }

  static Job withEventIds(OrderedStore store) {
    return of(store, Storage.opaque(), 1, true);
  }

  private static Job of(OrderedStore store, Storage storage, int lanes, boolean ids) {
    Topology topology = new Topology("wordcount");
    Source<String> source = topology.newStream(STREAM, Decoders.text()).parallelismHint(lanes);
    State<String, Long> counts =
        (ids
                ? source
                    .dedupeBy(record -> record.substring(0, ID_LENGTH), Duration.ofDays(15))
                    .map(record -> record.substring(ID_LENGTH))
                : source)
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

  /** The same job with its state in memory, backed by files. */
  Job inFiles(FileStore files) {
    return new Job(plan, new Stores(store(), Map.of(STATE, new Backing.Files("s3", files))));
  }

  /** What a new copy of the query function holds. */
  Queries queries() {
    return new Queries(plan, stores, Host.system());
  }

  String encode(String word) {
    return plan.state(STATE).keys().prefix(List.of(word));
  }

  void check(Totals totals) {
    Queries queries = queries();
    StateSpec<?, ?, ?> state = plan.state(STATE);
    totals.check("Tine", words -> queries.values(state, words.stream().map(this::encode).toList()));
  }
}
