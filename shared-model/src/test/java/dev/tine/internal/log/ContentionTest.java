package dev.tine.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.rig.Race;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Progress and cost when writers meet, with no faults and for as long as they keep meeting. */
class ContentionTest {
  /** A record is an event id and a customer. */
  private static void metering(Topology topology) {
    Stream<String> usage =
        topology
            .newStream(Rig.STREAM, Decoders.text())
            .dedupeBy(line -> line.split(" ", -1)[0], Duration.ofDays(35));
    usage.persistentAggregate("events", Aggregators.count());
    usage
        .groupBy(line -> line.split(" ", -1)[1])
        .persistentAggregate("customers", Aggregators.count());
  }

  private enum Route {
    HTTP,
    KINESIS,
    SQS;

    List<Message> batch(String name, List<String> lines) {
      return this == HTTP
          ? Rig.request(name, lines)
          : IntStream.range(0, lines.size())
              .mapToObj(
                  i ->
                      this == SQS
                          ? Rig.queued(name + "-" + i, lines.get(i))
                          : Rig.record(name, 1 + i, lines.get(i)))
              .toList();
    }
  }

  @ParameterizedTest(name = "{0} of {1} events, {2} in common")
  @CsvSource({
    "HTTP HTTP HTTP, 300, 1",
    "HTTP HTTP HTTP, 300, 10",
    "HTTP HTTP HTTP, 300, 200",
    "HTTP HTTP HTTP, 300, 300",
    "KINESIS KINESIS KINESIS KINESIS, 2000, 200",
    "KINESIS SQS KINESIS SQS, 1000, 100",
    "HTTP SQS KINESIS HTTP SQS KINESIS HTTP SQS, 200, 20",
    "HTTP HTTP HTTP HTTP, 3, 2"
  })
  void batchesThatShareIdsAllCommitWithAFewWritesEach(String names, int size, int common) {
    List<Route> routes = Arrays.stream(names.split(" ", -1)).map(Route::valueOf).toList();
    assertThat(writes(routes, size, common, 0)).isLessThanOrEqualTo(2L * 12 * routes.size());
  }

  @Test
  void deliveriesOfTheSameQueueMessagesTakeTurnsToo() {
    Race race = new Race(Rig.wordCount(source -> source, Storage.opaque()), 0);
    for (int poller = 0; poller < 4; poller++) {
      List<Message> batch =
          new ArrayList<>(
              IntStream.range(250 * poller, 250 * poller + 1_000)
                  .mapToObj(i -> Rig.queued("m" + i, "dog"))
                  .toList());
      Collections.shuffle(batch, new Random(poller));
      race.start(() -> race.send(race.process(), batch));
    }
    race.run();

    assertThat(race.rig.count("dog")).isEqualTo(1_750);
    assertThat(race.writes).isLessThan(50);
  }

  @ParameterizedTest(name = "rivals of {0} events")
  @ValueSource(ints = {1, 10})
  void aLargeBatchIsNotStarvedBySmallOnesThatKeepTakingItsIds(int size) {
    Race race = new Race(ContentionTest::metering, 1);
    List<String> events = events(0, 6_000, 6_000, 1);
    AtomicInteger next = new AtomicInteger();
    AtomicBoolean committed = new AtomicBoolean();
    for (int rival = 0; rival < 6; rival++) {
      race.start(
          () -> {
            Ingestor process = race.process();
            while (!committed.get() && next.get() < events.size()) {
              int from = next.getAndAdd(size);
              race.send(process, Route.SQS.batch("q" + from, events.subList(from, from + size)));
            }
          });
    }
    race.start(
        () -> {
          race.sleep(300);
          long start = race.rig.now;
          List<String> reversed = new ArrayList<>(events);
          Collections.reverse(reversed);
          race.send(race.process(), Route.KINESIS.batch("shard", reversed));
          committed.set(true);
          assertThat(race.rig.now - start).isLessThan(2_000);
        });
    race.run();

    assertThat(race.rig.value("events", State.GLOBAL)).isEqualTo("6000");
  }

  /** Two rounds, as the first meets cold processes. */
  private static long writes(List<Route> routes, int size, int common, int seed) {
    Race race = new Race(ContentionTest::metering, seed);
    List<Ingestor> processes = routes.stream().map(route -> race.process()).toList();
    for (int round = 0; round < 2; round++) {
      for (int sender = 0; sender < routes.size(); sender++) {
        String prefix = "r" + round + "-";
        List<Message> batch =
            routes
                .get(sender)
                .batch(
                    prefix + sender,
                    events(sender, size, common, seed).stream().map(prefix::concat).toList());
        Ingestor process = processes.get(sender);
        race.start(() -> race.send(process, batch));
      }
      race.run();
    }
    assertThat(race.rig.value("events", State.GLOBAL))
        .isEqualTo("" + 2 * (common + routes.size() * (size - common)));
    return race.writes;
  }

  private static List<String> events(int sender, int size, int common, int seed) {
    List<String> events =
        new ArrayList<>(
            IntStream.range(0, size)
                .mapToObj(i -> (i < common ? "e" : "s" + sender + "e") + i + " c" + i % 3)
                .toList());
    Collections.shuffle(events, new Random(100L * seed + sender));
    return events;
  }
}
