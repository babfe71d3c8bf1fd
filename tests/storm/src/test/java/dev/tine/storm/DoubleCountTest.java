package dev.tine.storm;

import static dev.tine.Aggregators.count;
import static dev.tine.storm.Operations.fields;
import static dev.tine.storm.Operations.lookup;
import static dev.tine.storm.Operations.memory;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Decoders;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.Collection;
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
import org.apache.storm.trident.spout.IOpaquePartitionedTridentSpout;
import org.apache.storm.trident.spout.ISpoutPartition;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.trident.tuple.TridentTuple;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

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
  void stormCountsAKeyThatTheReplayLacksTwiceAndTineOnce(Twins twins, StormCluster storm)
      throws Exception {
    TridentState stormCounts =
        twins
            .trident
            .newStream("recut", new RecutSpout())
            .groupBy(fields("word"))
            .persistentAggregate(memory(), new Count(), fields("count"));
    stormCounts.newValuesStream().each(fields("word"), new FailOnceAtDog());
    lookup(
        twins,
        "counts",
        stormCounts,
        twins
            .tine
            .newStream("words", Decoders.text())
            .parallelismHint(1)
            .groupBy(word -> word)
            .persistentAggregate("counts", count()));

    try (AutoCloseable unused = storm.submit("double-count", twins.trident)) {
      while (twins.askStorm("counts", "end").contains("null")) {
        Thread.sleep(100);
      }
      assertThat(twins.askStorm("counts", "cat")).isEqualTo("[[\"cat\",1]]");
      assertThat(twins.askStorm("counts", "dog")).isEqualTo("[[\"dog\",2]]");
    }

    TineShards tine = new TineShards(twins.tine);
    tine.append(WORDS);
    assertThatThrownBy(() -> tine.deliver("words", new DiesAfterCells(tine.store), 0, 2))
        .isInstanceOf(Death.class);
    assertThat(tine.queries.cells("counts", "dog")).contains("\"committed\":false");
    tine.deliver("words", tine.store, 0, 1);
    tine.deliver("words", tine.store, 1, 3);
    assertThat(tine.queries.drpc("counts", "cat dog end"))
        .isEqualTo("[[\"cat\",1],[\"dog\",1],[\"end\",1]]");
  }

  private static final class Death extends Error {
    private static final long serialVersionUID = 1L;
  }

  /** The store as seen by a process that is killed once its cells are written. */
  private static final class DiesAfterCells implements OrderedStore {
    private final OrderedStore store;
    private boolean dead;

    DiesAfterCells(OrderedStore store) {
      this.store = store;
    }

    private OrderedStore alive() {
      if (dead) {
        throw new Death();
      }
      return store;
    }

    @Override
    public Sizes sizes() {
      return store.sizes();
    }

    @Override
    public List<Put> put(List<Put> puts) {
      List<Put> refused = alive().put(puts);
      dead = puts.stream().anyMatch(put -> put.item() instanceof Cell);
      return refused;
    }

    @Override
    public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
      return alive().get(keys);
    }

    @Override
    public void delete(Collection<ItemKey> keys) {
      alive().delete(keys);
    }

    @Override
    public Page query(
        Table table, String partition, String from, String to, ItemKey after, int limit) {
      return alive().query(table, partition, from, to, after, limit);
    }

    @Override
    public Page scan(Table table, String partitionPrefix, ItemKey after, int limit) {
      return alive().scan(table, partitionPrefix, after, limit);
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
