package dev.tine.storm;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tine.Decoders;
import dev.tine.Source;
import dev.tine.Topology;
import dev.tine.internal.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.testing.FeederBatchSpout;

/** One job declared twice, on Trident and on Tine, and the means to hold one against the other. */
final class Twins {
  private static final int BATCHES = 12;
  private static final ObjectMapper JSON = new ObjectMapper();

  final TridentTopology trident = new TridentTopology();
  final Topology tine;

  private final StormCluster storm;
  private final String name;
  private final Map<String, FeederBatchSpout> spouts = new LinkedHashMap<>();
  private final List<Call> calls = new ArrayList<>();

  private record Call(String function, String args, boolean ordered) {}

  Twins(StormCluster storm, String name) {
    this.storm = storm;
    this.name = name;
    this.tine = new Topology(name);
  }

  org.apache.storm.trident.Stream tridentSales(String stream) {
    spouts.put(stream, new FeederBatchSpout(Sale.FIELDS));
    return trident.newStream(name + "-" + stream, spouts.get(stream));
  }

  Source<Sale> tineSales(String stream) {
    return tine.newStream(stream, Decoders.json(Sale.class));
  }

  /** Topologies share Storm's DRPC server, so each has its own names there. */
  org.apache.storm.trident.Stream tridentDrpc(String function) {
    return trident.newDRPCStream(name + "-" + function, storm.drpc());
  }

  String askStorm(String function, String args) throws Exception {
    return storm.drpc().execute(name + "-" + function, args);
  }

  /** Adds calls whose replies must hold the same tuples, in any order. */
  Twins ask(String function, String... args) {
    Arrays.stream(args).forEach(each -> calls.add(new Call(function, each, false)));
    return this;
  }

  /** Adds calls whose replies must hold the same tuples in the same order. */
  Twins askInOrder(String function, String... args) {
    Arrays.stream(args).forEach(each -> calls.add(new Call(function, each, true)));
    return this;
  }

  /** Feeds both the same seeded batches, and makes every call before and after each. */
  void assertAgree() throws Exception {
    Random random = new Random(name.hashCode());
    List<String> streams = List.copyOf(spouts.keySet());
    Map<String, Set<List<String>>> seen = new HashMap<>();
    try (AutoCloseable unused = storm.submit(name, trident)) {
      TineShards local = new TineShards(tine);
      compare(local, "at first", seen);
      for (int batch = 1; batch <= BATCHES; batch++) {
        String stream = streams.get(batch % streams.size());
        // Small batches leave filters and the sides of joins empty.
        int size = 1 + random.nextInt(batch % 3 == 0 ? 2 : 25);
        List<Sale> sales = IntStream.range(0, size).mapToObj(i -> Sale.random(random)).toList();
        spouts.get(stream).feed(sales.stream().map(Sale::values).toList());
        local.send(stream, sales.stream().map(Json::write).toList());
        compare(local, "after batch " + batch + ", " + sales, seen);
      }
    }
    assertThat(seen)
        .as("the replies of each function, which prove nothing unless they vary")
        .isNotEmpty()
        .allSatisfy((function, replies) -> assertThat(replies).hasSizeGreaterThan(2));
  }

  private void compare(TineShards local, String when, Map<String, Set<List<String>>> seen)
      throws Exception {
    for (Call call : calls) {
      List<String> expected = tuples(askStorm(call.function(), call.args()), call);
      assertThat(tuples(local.queries.drpc(call.function(), call.args()), call))
          .as("%s %s", call, when)
          .isEqualTo(expected);
      seen.computeIfAbsent(call.function(), function -> new HashSet<>()).add(expected);
    }
  }

  private static List<String> tuples(String reply, Call call) throws IOException {
    List<String> tuples = new ArrayList<>();
    JSON.readTree(reply).forEach(tuple -> tuples.add(tuple.toString()));
    if (!call.ordered()) {
      Collections.sort(tuples);
    }
    return tuples;
  }
}
