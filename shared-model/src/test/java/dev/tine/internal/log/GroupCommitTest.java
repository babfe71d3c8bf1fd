package dev.tine.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.ReducerAggregator;
import dev.tine.Storage;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.store.Bytes;
import dev.tine.rig.Race;
import dev.tine.rig.Rig;
import java.util.Collections;
import java.util.List;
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
  void writersOfOneKeyCommitInGroupsAndNoneWaitsASecond(int writers, int perSecond) {
    race = new Race(Rig.wordCount(source -> source, Storage.runs()), writers);

    Load load = load(writers, writer -> "dog", 3 * SECOND / 2);

    assertThat(load.batches() / 1.5).isGreaterThanOrEqualTo(perSecond);
    assertThat(load.longest()).isLessThanOrEqualTo(SECOND);
    assertThat(race.rig.count("dog")).isEqualTo(load.all());
    assertThat(race.writes).isLessThan(4L * load.all());
  }

  @Test
  void orderedWritersOfDisjointKeysRunSideBySideAndNoneIsComputedTwice() {
    race = ordered(50);

    Load load = load(8, writer -> "key" + writer, 2 * SECOND);

    assertThat(load.batches()).as("one at a time they would be 40").isGreaterThan(120);
    assertThat(runs.get()).isLessThanOrEqualTo(load.all() + 8);
    assertThat(race.rig.exported("counts").values().stream().mapToLong(n -> n).sum())
        .isEqualTo(load.all());
  }

  @ParameterizedTest(name = "{0} writers")
  @ValueSource(ints = {4, 16})
  void everyWriterGetsItsTurnAtAHotOrderedKey(int writers) {
    race = ordered(2);

    Load load = load(writers, writer -> "hot", 2 * SECOND);

    assertThat(load.longest()).isLessThan(SECOND);
    assertThat(load.fewest()).isGreaterThanOrEqualTo(2);
    assertThat(race.rig.value("counts", "hot")).isEqualTo("" + load.all());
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
   * @param batches those that had committed when the time was up
   * @param fewest those of the writer that has committed the fewest
   */
  private record Load(int batches, int all, int fewest, long longest) {}

  private Load load(int writers, IntFunction<String> key, long millis) {
    long end = race.rig.now + millis;
    int[] sent = new int[writers];
    AtomicInteger inTime = new AtomicInteger();
    AtomicLong longest = new AtomicLong();
    IntStream.range(0, writers)
        .forEach(
            writer ->
                race.start(
                    () -> {
                      Ingestor process = race.process();
                      while (race.rig.now < end) {
                        long start = race.rig.now;
                        send(process, "shard" + writer, ++sent[writer], List.of(key.apply(writer)));
                        longest.accumulateAndGet(race.rig.now - start, Math::max);
                        inTime.addAndGet(race.rig.now <= end ? 1 : 0);
                      }
                    }));
    race.run();
    Load load =
        new Load(
            inTime.get(),
            IntStream.of(sent).sum(),
            IntStream.of(sent).min().orElseThrow(),
            longest.get());
    System.out.println(
        "DEBUG "
            + writers
            + " "
            + load
            + " runs "
            + runs
            + " writes "
            + race.writes
            + " txid "
            + race.rig.status().get("txid"));
    return load;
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
