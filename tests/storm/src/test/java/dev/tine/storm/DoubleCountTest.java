package dev.tine.storm;

import static dev.tine.Aggregators.count;
import static dev.tine.storm.Operations.fields;
import static dev.tine.storm.Operations.memory;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Topology;
import dev.tine.internal.store.ForwardingStore;
import dev.tine.internal.store.OrderedStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.FailedException;
import org.apache.storm.trident.TridentState;
import org.apache.storm.trident.operation.BaseFilter;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.operation.builtin.MapGet;
import org.apache.storm.trident.spout.IOpaquePartitionedTridentSpout;
import org.apache.storm.trident.spout.ISpoutPartition;
import org.apache.storm.trident.state.StateFactory;
import org.apache.storm.trident.state.map.IBackingMap;
import org.apache.storm.trident.state.map.NonTransactionalMap;
import org.apache.storm.trident.state.map.TransactionalMap;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.trident.tuple.TridentTuple;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * One story on both systems. A source holds cat, dog and end, once each. The first batch, cat and
 * dog, fails after its writes. Its replay is cut differently and has only cat, as an opaque source
 * may do. The next batch has dog and end.
 */
@ExtendWith(SharedStorm.class)
@Timeout(300)
class DoubleCountTest {
  private static final List<String> WORDS = List.of("cat", "dog", "end");

  @Test
  void eachOfStormsKindsOfStateCountsSomeWordTwice(Twins twins, StormCluster storm)
      throws Exception {
    countOnStorm(twins, "opaque", memory());
    countOnStorm(twins, "transactional", (c, m, i, n) -> TransactionalMap.build(new InHeap<>()));
    countOnStorm(twins, "plain", (c, m, i, n) -> NonTransactionalMap.build(new InHeap<>()));

    try (AutoCloseable unused = storm.submit("double-count", twins.trident)) {
      assertThat(catAndDog(twins, "opaque")).containsExactly("[[1]]", "[[2]]");
      assertThat(catAndDog(twins, "transactional")).containsExactly("[[1]]", "[[2]]");
      assertThat(catAndDog(twins, "plain")).containsExactly("[[2]]", "[[2]]");
    }
  }

  private static void countOnStorm(Twins twins, String name, StateFactory state) {
    TridentState counts =
        twins
            .trident
            .newStream("recut-" + name, new RecutSpout())
            .groupBy(fields("word"))
            .persistentAggregate(state, new Count(), fields("count"));
    counts.newValuesStream().each(fields("word"), new FailOnceAtDog());
    twins
        .tridentDrpc(name)
        .groupBy(fields("args"))
        .stateQuery(counts, fields("args"), new MapGet(), fields("count"))
        .project(fields("count"));
  }

  private static List<String> catAndDog(Twins twins, String name) throws Exception {
    while (twins.askStorm(name, "end").contains("null")) {
      Thread.sleep(100);
    }
    return List.of(twins.askStorm(name, "cat"), twins.askStorm(name, "dog"));
  }

  static List<Named<Storage>> storages() {
    return List.of(
        Named.of("runs", Storage.runs()),
        Named.of("opaque", Storage.opaque()),
        Named.of("transactional", Storage.transactional()),
        Named.of("non-transactional", Storage.nonTransactional()));
  }

  @ParameterizedTest
  @MethodSource("storages")
  void tineCountsEachWordOnceWhicheverWriteIsTheFirstBatchsLast(Storage storage) {
    Set<String> afterDeaths = new HashSet<>();
    boolean hasDied = true;
    for (int writes = 0; hasDied; writes++) {
      TineShards tine = new TineShards(countOnTine(storage));
      tine.append(WORDS);
      DiesAfter dying = new DiesAfter(tine.store, writes);
      Throwable death = catchThrowable(() -> tine.deliver("words", dying, 0, 2));
      hasDied = death != null;
      if (hasDied) {
        assertThat(death).isInstanceOf(Death.class);
        afterDeaths.add(tine.queries.drpc("counts", "cat dog"));
      }

      tine.deliver("words", tine.store, 0, 1);
      tine.deliver("words", tine.store, 1, 3);

      assertThat(tine.queries.drpc("counts", "cat dog end"))
          .as("with a death after %s writes", writes)
          .isEqualTo("[[1],[1],[1]]");
    }
    assertThat(afterDeaths).containsExactlyInAnyOrder("[]", "[[1],[1]]");
  }

  private static Topology countOnTine(Storage storage) {
    Topology topology = new Topology("recut");
    State<String, Long> counts =
        topology
            .newStream("words", Decoders.text())
            .groupBy(word -> word)
            .persistentAggregate("counts", count(), storage);
    topology.newDrpcStream("counts").each(Operations::split).stateQuery(counts).filterNull();
    return topology;
  }

  private static final class Death extends Error {
    private static final long serialVersionUID = 1L;
  }

  /** The store as seen by a process that is killed once it has written so many items. */
  private static final class DiesAfter extends ForwardingStore {
    private int left;

    DiesAfter(OrderedStore store, int writes) {
      super(store);
      left = writes;
    }

    @Override
    protected synchronized void beforeRequest() {
      if (left == 0) {
        throw new Death();
      }
    }

    @Override
    public synchronized List<Put> put(List<Put> puts) {
      List<Put> refused = new ArrayList<>();
      for (Put put : puts) {
        refused.addAll(super.put(List.of(put)));
        left--;
        beforeRequest();
      }
      return refused;
    }
  }

  private static final class InHeap<T> implements IBackingMap<T> {
    private final Map<List<Object>, T> values = new HashMap<>();

    @Override
    public List<T> multiGet(List<List<Object>> keys) {
      return keys.stream().map(key -> values.get(List.copyOf(key))).toList();
    }

    @Override
    public void multiPut(List<List<Object>> keys, List<T> updates) {
      for (int i = 0; i < keys.size(); i++) {
        values.put(List.copyOf(keys.get(i)), updates.get(i));
      }
    }
  }

  /** New values flow once the state is written, so failing here fails a batch after its writes. */
  private static final class FailOnceAtDog extends BaseFilter {
    private static final long serialVersionUID = 1L;
    private boolean failed;

    @Override
    public boolean isKeep(TridentTuple tuple) {
      if (!failed && tuple.getString(0).equals("dog")) {
        failed = true;
        throw new FailedException();
      }
      return true;
    }
  }

  /** One partition. A batch starts where the last committed one ended; a replay is shorter. */
  private static final class RecutSpout
      implements IOpaquePartitionedTridentSpout<String, ISpoutPartition, Number> {
    private static final long serialVersionUID = 1L;

    @Override
    public Emitter<String, ISpoutPartition, Number> getEmitter(
        Map<String, Object> config, TopologyContext context) {
      return new Emitter<>() {
        private final ISpoutPartition only = () -> "only";
        private final Set<Long> attempted = new HashSet<>();

        @Override
        public Map<ISpoutPartition, Number> emitBatchNew(
            TransactionAttempt attempt,
            TridentCollector collector,
            Set<ISpoutPartition> partitions,
            Map<ISpoutPartition, Number> previous) {
          int from = previous.get(only) == null ? 0 : previous.get(only).intValue();
          int to =
              Math.min(WORDS.size(), from + (attempted.add(attempt.getTransactionId()) ? 2 : 1));
          WORDS.subList(from, to).forEach(word -> collector.emit(new Values(word)));
          return Map.of(only, to);
        }

        @Override
        public List<ISpoutPartition> getOrderedPartitions(String partitions) {
          return new ArrayList<>(List.of(only));
        }

        @Override
        public void refreshPartitions(List<ISpoutPartition> partitions) {}

        @Override
        public void close() {}
      };
    }

    @Override
    public Coordinator<String> getCoordinator(Map<String, Object> config, TopologyContext context) {
      return new Coordinator<>() {
        @Override
        public boolean isReady(long txid) {
          return true;
        }

        @Override
        public String getPartitionsForBatch() {
          return "only";
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return new Config();
    }

    @Override
    public Fields getOutputFields() {
      return fields("word");
    }
  }
}
