package dev.tine.bench.internal;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.IMetricsContext;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.BaseFunction;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.spout.IBatchSpout;
import org.apache.storm.trident.state.State;
import org.apache.storm.trident.state.StateFactory;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.trident.tuple.TridentTuple;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** Word count on Trident. Txid 1 fills the state, and each later one is a batch of the pool. */
final class StormJob {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** Storm serializes a topology's parts, so they find their job by its name. */
  private static final Map<String, StormJob> JOBS = new ConcurrentHashMap<>();

  private final String name;
  private final int parallelism;
  private final List<String> history;
  private final List<List<String>> pool;
  private final AtomicLong committed = new AtomicLong();
  private final AtomicInteger openSpouts = new AtomicInteger();
  private volatile long lastTxid = Long.MAX_VALUE;

  StormJob(String name, int parallelism) {
    this.name = name;
    this.parallelism = parallelism;
    Workload workload = Workload.sentences();
    this.history = workload.history(0);
    this.pool = workload.next(MemoryIngest.POOL, MemoryIngest.BATCH);
  }

  StormTopology topology() {
    JOBS.put(name, this);
    TridentTopology topology = new TridentTopology();
    topology
        .newStream(name, new Spout(name))
        .parallelismHint(parallelism)
        .each(new Fields("sentence"), new Split(), new Fields("word"))
        .groupBy(new Fields("word"))
        .persistentAggregate(new States(name), new Count(), new Fields("count"))
        .parallelismHint(parallelism);
    return topology.build();
  }

  void awaitFilled() {
    await(() -> committed.get() > 0);
  }

  long records() {
    return (committed.get() - 1) * MemoryIngest.BATCH;
  }

  void stopAndCheck() {
    // Past every txid that a spout may have begun.
    lastTxid = committed.get() + 50;
    await(() -> committed.get() > lastTxid);
    new Totals().add(history).addCycle(pool, lastTxid - 1).check("Storm", this::read);
  }

  /** Waits until the worker has gone, so that it takes no time from the next. */
  void awaitClosed() {
    await(() -> openSpouts.get() == 0);
    JOBS.remove(name);
  }

  private List<Long> read(List<String> words) {
    List<MemoryMapState<Long>> partitions = new ArrayList<>();
    while (partitions.size() < parallelism) {
      partitions.add(new MemoryMapState<>(name + "/" + partitions.size()));
    }
    return words.stream()
        .map(
            word ->
                partitions.stream()
                    .map(state -> state.multiGet(List.of(new Values(word))).get(0))
                    .filter(Objects::nonNull)
                    .reduce(0L, Long::sum))
        .toList();
  }

  private List<String> batch(long txid) {
    if (txid > lastTxid) {
      return List.of();
    }
    return txid == 1 ? history : pool.get((int) ((txid - 2) % pool.size()));
  }

  private static void await(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IllegalStateException("Storm is stuck. See bench/target/work/libraries.log.");
      }
      Threads.pause(Duration.ofMillis(20));
    }
  }

  private static StormJob named(String name) {
    return requireNonNull(JOBS.get(name));
  }

  /** Each task emits its share of each batch. */
  private static final class Spout implements IBatchSpout {
    private static final long serialVersionUID = 1;

    private final String job;
    private int task;

    Spout(String job) {
      this.job = job;
    }

    @Override
    public void open(Map<String, Object> config, TopologyContext context) {
      task = context.getThisTaskIndex();
      named(job).openSpouts.incrementAndGet();
    }

    @Override
    public void emitBatch(long txid, TridentCollector collector) {
      StormJob owner = named(job);
      List<String> batch = owner.batch(txid);
      for (int i = task; i < batch.size(); i += owner.parallelism) {
        collector.emit(new Values(batch.get(i)));
      }
    }

    @Override
    public void ack(long txid) {
      named(job).committed.accumulateAndGet(txid, Math::max);
    }

    @Override
    public void close() {
      named(job).openSpouts.decrementAndGet();
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return new Config();
    }

    @Override
    public Fields getOutputFields() {
      return new Fields("sentence");
    }
  }

  private static final class Split extends BaseFunction {
    private static final long serialVersionUID = 1;

    @Override
    public void execute(TridentTuple tuple, TridentCollector collector) {
      for (String word : Workload.split(tuple.getString(0))) {
        collector.emit(new Values(word));
      }
    }
  }

  /** Storm's own opaque memory state, under names by which it can be read afterwards. */
  private record States(String job) implements StateFactory {
    @Override
    public State makeState(
        Map<String, Object> config, IMetricsContext metrics, int partition, int partitions) {
      return new MemoryMapState<Long>(job + "/" + partition);
    }
  }
}
