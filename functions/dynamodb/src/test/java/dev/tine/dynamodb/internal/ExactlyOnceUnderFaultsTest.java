package dev.tine.dynamodb.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Topology;
import dev.tine.dynamodb.internal.FaultyProxy.Fault;
import dev.tine.emulators.internal.Tables;
import dev.tine.internal.Host;
import dev.tine.internal.TineException;
import dev.tine.internal.http.QueryReplies;
import dev.tine.internal.ingest.Deploy;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.Stores;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/**
 * Two shards and a queue feed the real engine, through the real SDK, while a third of the requests
 * go wrong. A seed fixes the records and the run of faults, though not which thread meets which.
 * {@code -Dtine.faultSeeds=N} runs more seeds.
 */
@Timeout(600)
class ExactlyOnceUnderFaultsTest {
  private static final int RECORDS_PER_SOURCE = 30;
  private static final ObjectMapper JSON = new ObjectMapper();

  @AutoClose static final DynamoDbServer SERVER = new DynamoDbServer();

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  static LongStream seeds() {
    return LongStream.range(0, Integer.getInteger("tine.faultSeeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyRecordCountsOnceAndNoReaderSeesPartOfABatch(long seed) throws IOException {
    Random random = new Random(seed);
    Tables tables = SERVER.newTables();
    try (FaultyProxy proxy = new FaultyProxy(SERVER.endpoint());
        DynamoDbClient client = DynamoDbServer.client(proxy.endpoint())) {
      OrderedStore store = new DynamoDbStore(client, tables.state(), tables.receipts());
      proxy.plan = faults(new Random(random.nextLong()));
      Map<String, Long> expected = new TreeMap<>();
      List<CompletableFuture<Void>> sources = new ArrayList<>();
      for (String source : List.of("shard-1", "shard-2", "queue")) {
        List<Message> messages = messages(source, random, expected);
        Random cuts = new Random(random.nextLong());
        sources.add(CompletableFuture.runAsync(() -> deliver(messages, store, cuts), threads));
      }
      CompletableFuture<Void> all =
          CompletableFuture.allOf(sources.toArray(CompletableFuture[]::new));
      QueryReplies queries = new QueryReplies(new Queries(plan(), Stores.of(store), Host.system()));

      while (!all.isDone()) {
        unlessUnavailable(() -> queries.keys("counts", List.of("left", "right")))
            .ifPresent(pair -> assertThat(pair.get("left")).isEqualTo(pair.get("right")));
        proxy.deliverLateRequests();
        Host.system().sleep(50);
      }
      all.join();
      proxy.deliverLateRequests();

      assertThat(export(queries)).isEqualTo(expected);
      assertThat(proxy.caused).containsExactlyInAnyOrder(Fault.values());
    }
  }

  private static Plan plan() {
    Topology topology = new Topology("faults");
    topology
        .newStream("sentences", Decoders.text())
        .parallelismHint(2)
        .each(sentence -> List.of(sentence.split(" ")))
        .groupBy(word -> word)
        .persistentAggregate("counts", Aggregators.count());
    return Plan.of(topology);
  }

  private static FaultyProxy.Plan faults(Random random) {
    List<Fault> faults = List.of(Fault.values());
    Map<JsonNode, Integer> doomed = new ConcurrentHashMap<>();
    return (action, request) -> {
      // Some requests fail as often as the client tries, so that faults also get past it.
      if (random.nextInt(60) == 0) {
        doomed.put(request.deepCopy(), ClientSettings.ATTEMPTS);
      }
      Integer left = doomed.remove(request);
      if (left != null) {
        if (left > 1) {
          doomed.put(request.deepCopy(), left - 1);
        }
        return random.nextBoolean() ? Fault.ERROR_BEFORE_IT_LANDS : Fault.ERROR_AFTER_IT_LANDS;
      }
      if (request.has("Limit") && random.nextInt(8) > 0) {
        return Fault.SHORT_PAGE;
      }
      return random.nextInt(3) == 0 ? faults.get(random.nextInt(faults.size())) : Fault.NONE;
    };
  }

  /** Every record has both "left" and "right", so whole batches leave the two equal. */
  private static List<Message> messages(String source, Random random, Map<String, Long> counts) {
    List<Message> messages = new ArrayList<>();
    for (int i = 1; i <= RECORDS_PER_SOURCE; i++) {
      List<String> words = List.of("left", "w" + random.nextInt(12), "right");
      words.forEach(word -> counts.merge(word, 1L, Long::sum));
      Bytes data = Bytes.of(String.join(" ", words));
      messages.add(
          source.equals("queue")
              ? new Message(new Identity.InQueue(source, "m" + i, Duration.ofDays(15)), i, data)
              : new Message(new Identity.InLog("stream", source, "" + i, 0), i, data));
    }
    return messages;
  }

  /** As a source does: until acknowledged, cut anew each time, and often overlapping. */
  private static void deliver(List<Message> messages, OrderedStore store, Random cuts) {
    Host host = new HastyHost(Host.system());
    Ingestor ingestor = new Ingestor(plan(), Stores.of(store), host, Deploy.of("test"));
    int acknowledged = 0;
    while (acknowledged < messages.size() && !Thread.currentThread().isInterrupted()) {
      int from = Math.max(0, acknowledged - cuts.nextInt(3));
      int to = Math.min(messages.size(), acknowledged + 1 + cuts.nextInt(8));
      int done =
          ingestor.ingest("sentences", messages.subList(from, to), host.now() + 120_000).done();
      acknowledged = Math.max(acknowledged, from + done);
    }
  }

  /** A fast clock: abandoned leases end soon, and now and then a live writer's is taken too. */
  private record HastyHost(Host real) implements Host {
    private static final int SPEED = 5;

    @Override
    public long now() {
      return real.now() * SPEED;
    }

    @Override
    public void sleep(long millis) {
      real.sleep(1 + millis / SPEED);
    }

    @Override
    public long random() {
      return real.random();
    }
  }

  private static Map<String, Long> export(QueryReplies queries) throws IOException {
    Map<String, Long> counts = new TreeMap<>();
    Optional<String> next = Optional.of("");
    while (next.isPresent()) {
      String cursor = next.get();
      Optional<JsonNode> page = unlessUnavailable(() -> queries.export("counts", cursor));
      if (page.isPresent()) {
        for (JsonNode item : page.get().get("items")) {
          counts.merge(item.get("key").asText(), item.get("value").asLong(), Long::sum);
        }
        next = Optional.ofNullable(page.get().get("cursor").textValue());
      }
    }
    return counts;
  }

  private static Optional<JsonNode> unlessUnavailable(Supplier<String> query) throws IOException {
    try {
      return Optional.of(JSON.readTree(query.get()));
    } catch (StoreException e) {
      return Optional.empty();
    } catch (TineException e) {
      assertThat(e.kind()).as(e.getMessage()).isEqualTo(TineException.Kind.UNAVAILABLE);
      return Optional.empty();
    }
  }
}
