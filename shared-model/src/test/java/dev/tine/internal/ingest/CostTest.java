package dev.tine.internal.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.Windows;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Head;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What large, slow and odd batches cost, in txids, writes, reads and runs of user code. */
class CostTest {
  private final Rig rig = Rig.wordCount();

  @ParameterizedTest(name = "line {0}")
  @ValueSource(ints = {0, 1, 700, 1_400})
  void oneLineWithTooManyKeysIsOneDeadLetterAndCutsItsBatchOnlyAroundItself(int place) {
    List<String> lines = new ArrayList<>(Collections.nCopies(1_400, "cat dog"));
    lines.add(
        place, IntStream.range(0, 50_001).mapToObj(i -> "w" + i).collect(Collectors.joining(" ")));

    Outcome outcome = rig.ingest(rig.next(lines));

    assertThat(outcome.deadLetters()).isEqualTo(1);
    assertThat(outcome.commits()).hasSizeLessThanOrEqualTo(3);
    assertThat(rig.count("cat")).isEqualTo(1_400);
  }

  @Test
  void soIsOneLineThatBringsTooManyTuplesToAStep() {
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .each(size -> Collections.nCopies(Integer.parseInt(size), "x"))
                .partitionPersist(
                    "held", String.class, Codecs.longs(), (map, all) -> map.put("n", 1L)));
    List<String> lines = new ArrayList<>(Collections.nCopies(1_400, "1"));
    lines.add(700, "500001");

    Outcome outcome = rig.ingest(rig.next(lines));

    assertThat(List.of(outcome.applied(), outcome.deadLetters())).containsExactly(1_400L, 1L);
    assertThat(outcome.commits()).hasSizeLessThanOrEqualTo(3);
  }

  @Test
  void oneStalledWriteDoesNotCutLaterBatches() {
    List<String> lines = IntStream.range(0, 4_000).mapToObj(i -> "all w" + i).toList();
    int[] puts = {0};
    // The stall comes in the last slice of writes, so that nothing in its batch makes up for it.
    rig.store.beforePut = put -> rig.now += ++puts[0] == 3_990 ? 40_000 : puts[0] % 4 == 0 ? 1 : 0;
    rig.ingest(rig.next(lines));
    rig.timeout = Duration.ofSeconds(29);

    List<Integer> txids =
        IntStream.range(0, 3)
            .mapToObj(batch -> rig.ingest(rig.next(lines)).commits().size())
            .toList();

    assertThat(txids).containsExactly(1, 1, 1);
    assertThat(rig.count("all")).isEqualTo(16_000);
  }

  @Test
  void aWriterKeepsItsLeaseOnAStoreThatTakesWritesSlowly() {
    rig.store.beforePut = put -> rig.now += 20;
    rig.ingest(rig.next(IntStream.range(0, 600).mapToObj(i -> "w" + i).toList()));
    List<Long> leaseLeft = new ArrayList<>();
    rig.store.afterPut =
        put -> {
          if (put.item() instanceof Cell) {
            leaseLeft.add(
                ((Head)
                            rig.store
                                .memory
                                .get(List.of(rig.plan.addresses().head(0)))
                                .values()
                                .iterator()
                                .next())
                        .leaseUntil()
                    - rig.now);
          }
        };

    rig.ingest(rig.next(IntStream.range(0, 2_000).mapToObj(i -> "w" + i).toList()));

    assertThat(leaseLeft).hasSize(2_000).allMatch(millis -> millis > 1_000);
  }

  @Test
  void aWriterThatWasThrottledForLongRecoversWithinOneBatch() {
    List<String> lines = IntStream.range(0, 4_000).mapToObj(i -> "all w" + i).toList();
    rig.store.beforePut = put -> rig.now += 100;
    IntStream.range(0, 5).forEach(batch -> rig.ingest(rig.next(lines.subList(0, 500))));
    rig.store.beforePut = put -> rig.now += 1;

    assertThat(rig.ingest(rig.next(lines)).commits()).hasSizeLessThanOrEqualTo(2);
    assertThat(rig.ingest(rig.next(lines)).commits()).hasSize(1);
  }

  @ParameterizedTest(name = "{0} s, and {1} writes a millisecond")
  @CsvSource({"120, 1", "29, 6"})
  void slidingWindowsTakeAboutOneWriteACell(int seconds, int writesPerMilli) {
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .groupBy(key -> key)
                .window(
                    Windows.sliding(Duration.ofHours(1), Duration.ofMinutes(1)), key -> Rig.START)
                .persistentAggregate("hourly", Aggregators.count()));
    rig.timeout = Duration.ofSeconds(seconds);
    rig.store.beforePut = put -> rig.now += rig.store.written.size() % writesPerMilli == 0 ? 1 : 0;

    Outcome outcome =
        rig.ingest(rig.next(IntStream.range(0, 10_000).mapToObj(i -> "k" + i % 1_000).toList()));

    assertThat(outcome.done()).isEqualTo(10_000);
    assertThat(rig.store.written.size()).isBetween(60_000, 63_000);
    assertThat(rig.value("hourly", "[\"k7\",\"2026-03-15T11:30:00Z\"]")).isEqualTo("10");
  }

  @Test
  void recordsThatWouldAddToAFullValueBecomeDeadLettersInAFewRunsAndHoldNothingUp() {
    AtomicInteger runs = new AtomicInteger();
    Consumer<Topology> users =
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .peek(line -> runs.incrementAndGet())
                .map(Rig::split)
                .groupBy(words -> words.get(0))
                .persistentAggregate("users", Aggregators.distinctCount(words -> words.get(1)));
    rig.deploy(users);
    String padding = "x".repeat(19_000);
    rig.ingest(
        rig.next(
            IntStream.range(0, 10)
                .mapToObj(i -> "full " + i + padding + "y".repeat(450))
                .toList()));
    rig.deploy(users);
    runs.set(0);

    Outcome large =
        rig.ingest(
            rig.next(
                IntStream.range(0, 10_000)
                    .mapToObj(
                        i -> (i % 10 == 0 ? "full" : "c" + i % 100) + " " + "u".repeat(30) + i)
                    .toList()));

    assertThat(List.of(large.applied(), large.deadLetters())).containsExactly(9_000L, 1_000L);
    assertThat(runs.get()).as("runs of a record").isLessThanOrEqualTo(4 * 10_000);
    Outcome small =
        rig.ingest(
            Rig.request(
                "key",
                IntStream.range(0, 20).mapToObj(i -> "full " + "v".repeat(30) + i).toList()));
    assertThat(small.deadLetters()).isEqualTo(20);
    assertThat(rig.value("users", "full")).isEqualTo("10");
  }

  @Test
  void aRecordThatOverflowsOneStateDoesNotCrowdOthersOutOfAnother() {
    rig.deploy(
        topology -> {
          Stream<List<String>> pairs =
              topology.newStream(Rig.STREAM, Decoders.text()).map(Rig::split);
          pairs.persistentAggregate("first", Aggregators.sum(pair -> Long.parseLong(pair.get(0))));
          pairs.persistentAggregate("second", Aggregators.sum(pair -> Long.parseLong(pair.get(1))));
        });
    rig.send("0 1");

    rig.send(Long.MAX_VALUE + " " + Long.MAX_VALUE, "1 1", "2 1");

    assertThat(List.of(rig.value("first", State.GLOBAL), rig.value("second", State.GLOBAL)))
        .containsOnly("3");
    assertThat(rig.deadLetters()).hasSize(1);
  }

  @Test
  void aRequestThatRunsShortOfTimeReadsInProportionToWhatItCommits() {
    rig.deploy(
        Rig.wordCount(
            source -> source.dedupeBy(line -> line, Duration.ofDays(1)), Storage.opaque()));
    rig.timeout = Duration.ofSeconds(29);
    rig.store.beforePut = put -> rig.now += 40;
    IntStream.range(0, 4)
        .forEach(
            batch ->
                rig.ingest(
                    rig.next(
                        IntStream.range(0, 120).mapToObj(i -> "warm" + batch + "-" + i).toList())));
    List<Message> request =
        Rig.request(
            "key",
            IntStream.range(0, 1_000).mapToObj(i -> "all a%s b%s c%s".formatted(i, i, i)).toList());

    for (int done = 0; done < request.size(); ) {
      rig.store.reads.clear();
      Outcome outcome = rig.ingest(request);

      assertThat(outcome.done()).isGreaterThan(done);
      // A record has a receipt and three cells of its own.
      assertThat(rig.store.reads.stream().mapToInt(List::size).sum())
          .isLessThan(1_000 + 16 * (outcome.done() - done));
      done = outcome.done();
    }
    assertThat(rig.count("all")).isEqualTo(1_000);
  }
}
