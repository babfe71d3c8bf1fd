package dev.tine.storm;

import static dev.tine.Aggregators.reducer;

import dev.tine.Aggregator;
import dev.tine.Codecs;
import dev.tine.Keyed;
import dev.tine.ReducerAggregator;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.internal.json.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.apache.storm.trident.TridentState;
import org.apache.storm.trident.operation.BaseAggregator;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.operation.builtin.MapGet;
import org.apache.storm.trident.operation.builtin.SnapshotGet;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.trident.testing.Split;
import org.apache.storm.trident.tuple.TridentTuple;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;

/** User-written operations and queries that the compared topologies share, in both dialects. */
final class Operations {
  private Operations() {}

  static Fields fields(String... names) {
    return new Fields(names);
  }

  static MemoryMapState.Factory memory() {
    return new MemoryMapState.Factory();
  }

  static List<String> split(String text) {
    return Arrays.stream(text.split(" ")).filter(word -> !word.isEmpty()).toList();
  }

  /** A function that replies with each key in its arguments, and that key's value or null. */
  static <V> void lookup(Twins twins, String function, TridentState storm, State<String, V> tine) {
    twins
        .tridentDrpc(function)
        .each(fields("args"), new Split(), fields("key"))
        .groupBy(fields("key"))
        .stateQuery(storm, fields("key"), new MapGet(), fields("value"))
        .project(fields("key", "value"));
    twins
        .tine
        .newDrpcStream(function)
        .each(Operations::split)
        .stateQuery(tine, key -> key, Keyed::new);
  }

  /** A function that replies with the value of an ungrouped state. */
  static <V> void global(Twins twins, String function, TridentState storm, State<String, V> tine) {
    twins
        .tridentDrpc(function)
        .stateQuery(storm, new SnapshotGet(), fields("value"))
        .project(fields("value"));
    twins.tine.newDrpcStream(function).map(args -> State.GLOBAL).stateQuery(tine);
    twins.ask(function, "");
  }

  /** Keeps every batch of a step, with its tuples sorted, and compares those logs. */
  static void log(Twins twins, String name, org.apache.storm.trident.Stream storm, Stream<?> tine) {
    global(
        twins,
        name,
        storm
            .aggregate(storm.getOutputFields(), new TridentListing(), fields("batch"))
            .persistentAggregate(memory(), fields("batch"), new TridentAppend(), fields("log")),
        tine.aggregate(new Listing()).persistentAggregate(name, append()).perBatch());
  }

  /** A reducer whose value shows the order of its tuples. */
  static <T> ReducerAggregator<T, String> append() {
    return reducer("append", Codecs.text(), () -> ">", (log, tuple) -> log + " " + tuple);
  }

  static final class TridentAppend
      implements org.apache.storm.trident.operation.ReducerAggregator<String> {
    private static final long serialVersionUID = 1L;

    @Override
    public String init() {
      return ">";
    }

    @Override
    public String reduce(String log, TridentTuple tuple) {
      return log + " " + tuple.get(0);
    }
  }

  /** Emits each item as it is seen a second time, and then how many it saw, if any. */
  static final class Repeats implements Aggregator<Sale, List<String>, String> {
    @Override
    public List<String> init() {
      return new ArrayList<>();
    }

    @Override
    public void aggregate(List<String> seen, Sale sale, Consumer<? super String> collector) {
      if (Collections.frequency(seen, sale.item()) == 1) {
        collector.accept(sale.item());
      }
      seen.add(sale.item());
    }

    @Override
    public void complete(List<String> seen, Consumer<? super String> collector) {
      if (!seen.isEmpty()) {
        collector.accept("of " + seen.size());
      }
    }
  }

  static final class TridentRepeats extends BaseAggregator<List<String>> {
    private static final long serialVersionUID = 1L;

    @Override
    public List<String> init(Object batch, TridentCollector collector) {
      return new ArrayList<>();
    }

    @Override
    public void aggregate(List<String> seen, TridentTuple tuple, TridentCollector collector) {
      if (Collections.frequency(seen, tuple.getString(0)) == 1) {
        collector.emit(new Values(tuple.getString(0)));
      }
      seen.add(tuple.getString(0));
    }

    @Override
    public void complete(List<String> seen, TridentCollector collector) {
      if (!seen.isEmpty()) {
        collector.emit(new Values("of " + seen.size()));
      }
    }
  }

  private static final class Listing implements Aggregator<Object, List<String>, String> {
    @Override
    public List<String> init() {
      return new ArrayList<>();
    }

    @Override
    public void aggregate(List<String> tuples, Object tuple, Consumer<? super String> collector) {
      tuples.add(Json.tuple(tuple).toString());
    }

    @Override
    public void complete(List<String> tuples, Consumer<? super String> collector) {
      collector.accept(tuples.stream().sorted().toList().toString());
    }
  }

  private static final class TridentListing extends BaseAggregator<List<String>> {
    private static final long serialVersionUID = 1L;

    @Override
    public List<String> init(Object batch, TridentCollector collector) {
      return new ArrayList<>();
    }

    @Override
    public void aggregate(List<String> tuples, TridentTuple tuple, TridentCollector collector) {
      tuples.add(new ArrayList<>(tuple).toString());
    }

    @Override
    public void complete(List<String> tuples, TridentCollector collector) {
      collector.emit(new Values(tuples.stream().sorted().toList().toString()));
    }
  }
}
