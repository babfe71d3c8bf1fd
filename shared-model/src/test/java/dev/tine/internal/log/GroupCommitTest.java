package dev.tine.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.ReducerAggregator;
import dev.tine.Source;
import dev.tine.Storage;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.store.Bytes;
import dev.tine.rig.Partitions;
import dev.tine.rig.Race;
import dev.tine.rig.Rig;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers that never pause, in simulated time. */
class GroupCommitTest {
  private static final long SECOND = 1_000;

  private static final ReducerAggregator<String, Long> IN_ORDER =
      Aggregators.reducer("count", Codecs.longs(), () -> 0L, (count, word) -> count + 1);

  private final AtomicInteger runs = new AtomicInteger();
  private Race race;

  @ParameterizedTest(name = "{0} writers")
  @CsvSource({"16, 400", "64, 600"})
  void writersOfOneKeyCommitInGroupsAndNoneWaitsLong(int writers, int perSecond) {
    race = new Race(Rig.wordCount(source -> source, Storage.runs()), writers);

    Load load = load(writers, writer -> "dog", perSecond);

    assertThat(load.millis()).as("from a cold start").isLessThanOrEqualTo(SECOND);
    assertThat(load.longest()).isLessThan(SECOND / 3);
    assertThat(race.rig.count("dog")).isEqualTo(perSecond);
    assertThat(race.writes).isLessThan(4L * perSecond);
    assertThat(race.rig.store.itemsListed).as("entries and posts read").isLessThan(40L * perSecond);
  }

  /** A full ring makes reads dearer, as they run on into the last lap. A small one fills sooner. */
  @Test
  void manyWritersFitThePartitionsOfARingThatHasLapped() {
    Tuning ring =
        new Tuning(96, 64, 256, 32, 4 << 20, 32 << 20, 8 << 10, 32 << 10, 8 << 20, 4, 3_600_000);
    race = new Race(new Rig(Rig.wordCount(source -> source, Storage.runs()), ring), 0);

    Load load = load(64, writer -> "dog", 2_400);

    assertThat(load.millis()).as("800 batches a second").isLessThan(3 * SECOND);
    assertThat(load.longest()).isLessThan(SECOND / 2);
    assertThat(race.readUnits.used.values()).allMatch(units -> units < 4 * 2_400);
    assertThat(race.writeUnits.used.values()).allMatch(units -> units < 2_400);
    assertThat(race.rig.count("dog")).isEqualTo(2_400);
  }

  /** Each batch repeats a text of its own, so its segment is small until others' rows part them. */
  @Test
  void segmentsThatCompressWellOnlyApartStillFitAnItem() {
    race =
        new Race(
            topology ->
                topology
                    .newStream(Rig.STREAM, Decoders.text())
                    .groupBy(line -> line.substring(0, line.indexOf(' ')))
                    .persistentAggregate(
                        "terms", Aggregators.maxBy(Comparator.naturalOrder(), Codecs.text())),
            1);
    Map<String, String> sent = new HashMap<>();
    for (int writer = 10; writer < 42; writer++) {
      byte[] noise = new byte[1_500];
      new Random(writer).nextBytes(noise);
      String terms = Base64.getEncoder().encodeToString(noise);
      String shard = "shard" + writer;
      List<String> lines = IntStream.range(10, 60).mapToObj(i -> i + shard + " " + terms).toList();
      lines.forEach(line -> sent.put(line.substring(0, line.indexOf(' ')), line));
      race.start(() -> send(race.process(), shard, 1, lines));
    }
    race.run();

    assertGroupsFitItems();
    assertThat(Rig.pages(cursor -> race.rig.queries.export("terms", cursor)))
        .hasSameSizeAs(sent.keySet())
        .allMatch(row -> row.get("value").asText().equals(sent.get(row.get("key").asText())));
  }

  /** A large segment's entry holds a summary of the keys of each of its states. */
  @Test
  void largeSegmentsOfAHundredStatesStillFitAnItem() {
    race =
        new Race(
            topology -> {
              Source<String> words = topology.newStream(Rig.STREAM, Decoders.text());
              for (int state = 0; state < 100; state++) {
                String name = "counts" + state;
                words
                    .groupBy(word -> Bytes.of(name + word).digest())
                    .persistentAggregate(name, Aggregators.count());
              }
            },
            1);
    List<String> words = Rig.words("w", 0, 60);
    for (int writer = 0; writer < 24; writer++) {
      String shard = "shard" + writer;
      race.start(() -> send(race.process(), shard, 1, words));
    }
    race.run();

    assertGroupsFitItems();
    assertThat(race.rig.exported("counts99").values()).hasSize(60).containsOnly(24L);
  }

  @Test
  void orderedWritersOfDisjointKeysRunSideBySideAndNoneIsComputedTwice() {
    race = ordered(50);

    Load load = load(8, writer -> "key" + writer, 120);

    assertThat(load.millis())
        .as("one at a time they would take six seconds")
        .isLessThan(2 * SECOND);
    assertThat(runs.get()).isEqualTo(120);
    assertThat(race.rig.exported("counts").values().stream().mapToLong(n -> n).sum())
        .isEqualTo(120);
  }

  @ParameterizedTest(name = "{0} writers")
  @ValueSource(ints = {4, 16})
  void everyWriterGetsItsTurnAtAHotOrderedKey(int writers) {
    race = ordered(2);

    Load load = load(writers, writer -> "hot", 80);

    assertThat(load.longest()).isLessThan(SECOND);
    assertThat(load.fewest()).isGreaterThanOrEqualTo(2);
    assertThat(race.rig.value("counts", "hot")).isEqualTo("80");
  }

  @ParameterizedTest(name = "the quick ones write {0}")
  @ValueSource(strings = {"hot", "other"})
  void aSlowBatchIsNotStarvedByQuickOnes(String key) {
    race = ordered(1);
    AtomicBoolean done = new AtomicBoolean();
    AtomicInteger sent = new AtomicInteger();
    for (int writer = 0; writer < 4; writer++) {
      String shard = "quick" + writer;
      race.start(
          () -> {
            Ingestor process = race.process();
            while (!done.get()) {
              send(process, shard, sent.incrementAndGet(), List.of(key));
            }
          });
    }
    race.start(
        () -> {
          try {
            send(race.process(), "slow", 1, Collections.nCopies(500, "hot"));
          } finally {
            done.set(true);
          }
        });

    assertThat(race.run()).as("it is computed three times at most").isLessThan(2_500);
    assertThat(race.rig.value("counts", "hot"))
        .isEqualTo("" + (500 + (key.equals("hot") ? sent.get() : 0)));
  }

  /**
   * What came of some writers.
   *
   * @param fewest the batches of the writer that has committed the fewest
   */
  private record Load(long millis, int fewest, long longest) {}

  private void assertGroupsFitItems() {
    assertThat(race.rig.store.memory.items())
        .filteredOn(Rig::isCommit)
        .map(entry -> Partitions.bytes(List.of(entry)))
        .hasSizeLessThan(16)
        .allMatch(bytes -> bytes < race.rig.store.sizes().largestItem());
  }

  private Load load(int writers, IntFunction<String> key, int batches) {
    int[] sent = new int[writers];
    AtomicInteger left = new AtomicInteger(batches);
    AtomicLong longest = new AtomicLong();
    IntStream.range(0, writers)
        .forEach(
            writer ->
                race.start(
                    () -> {
                      Ingestor process = race.process();
                      while (left.getAndDecrement() > 0) {
                        long start = race.rig.now;
                        send(process, "shard" + writer, ++sent[writer], List.of(key.apply(writer)));
                        longest.accumulateAndGet(race.rig.now - start, Math::max);
                      }
                    }));
    long millis = race.run();
    return new Load(millis, IntStream.of(sent).min().orElseThrow(), longest.get());
  }

  private void send(Ingestor process, String shard, int sequence, List<String> words) {
    race.send(
        process,
        IntStream.range(0, words.size())
            .mapToObj(
                i ->
                    new Message(
                        new Identity.InLog("arn:stream", shard, "" + sequence, i),
                        race.rig.now,
                        Bytes.of(words.get(i))))
            .toList());
  }

  /** A reducer counts words, each of which takes some time. */
  private Race ordered(long millisEach) {
    return new Race(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .peek(
                    word -> {
                      runs.incrementAndGet();
                      race.sleep(millisEach);
                    })
                .groupBy(word -> word)
                .persistentAggregate("counts", IN_ORDER),
        1);
  }
}
