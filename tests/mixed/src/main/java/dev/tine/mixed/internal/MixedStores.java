package dev.tine.mixed.internal;

import static dev.tine.Aggregators.count;
import static dev.tine.Decoders.text;

import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.TopologyProvider;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Counts each word in five states, each named after the store that a test binds it to. A line's
 * subject is its first word.
 */
public final class MixedStores implements TopologyProvider {
  @Override
  public Topology topology() {
    Topology topology = new Topology("mixed");
    Stream<String> words =
        topology
            .newStream("sentences", text())
            .keepHistory(line -> split(line).get(0), line -> Instant.EPOCH, Duration.ofDays(1))
            .each(MixedStores::split);
    // The reply has a line for each word: the word, and then its count in each state.
    Stream<String> lines = topology.newDrpcStream("counts").each(MixedStores::split);
    for (String store : List.of("dynamodb", "cassandra", "memcached", "hdfs", "s3")) {
      // No test binds the first, so its storage is what gives it cells in the stack's own table.
      Storage storage = store.equals("dynamodb") ? Storage.opaque() : Storage.runs();
      State<String, Long> counts =
          words.groupBy(word -> word).persistentAggregate(store, count(), storage);
      // An erase would be refused for a state in Memcached, which cannot list keys.
      if (!store.equals("memcached")) {
        counts.bySubject();
      }
      lines =
          lines.stateQuery(
              counts,
              line -> split(line).get(0),
              (line, count) -> line + " " + (count == null ? 0 : count));
    }
    return topology;
  }

  private static List<String> split(String text) {
    return List.of(text.split(" ", -1));
  }
}
