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
import org.junit.jupiter.params.provider.ValueSource;

/** What large, slow and odd batches cost, in txids, writes, reads and runs of user code. */
class CostTest {
  private final Rig rig = new Rig(Rig.wordCount(source -> source, Storage.runs()));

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
  void aSlowTableCutsNoBatchSinceItsKeysCostNoWrites() {
    rig.timeout = Duration.ofSeconds(29);
    rig.store.beforePut = put -> rig.now += 1_000;

    for (int batch = 0; batch < 3; batch++) {
      assertThat(rig.ingest(rig.next(Rig.words("all w", 0, 4_000))).commits()).hasSize(1);
    }
    assertThat(rig.count("all")).isEqualTo(12_000);
  }

  @Test
  void aWarmBatchCostsOneWriteAndAtMostOneFileWhateverItsKeys() {
    rig.ingest(rig.next(Rig.words("w", 0, 20_000)));
    rig.store.written.clear();
    rig.files.puts = 0;

    rig.ingest(rig.next(Rig.words("w", 10_000, 30_000)));

    assertThat(rig.store.written).singleElement().matches(Rig::isCommit);
    assertThat(rig.files.puts).isLessThanOrEqualTo(1);
    assertThat(rig.files.gets).isZero();
    assertThat(rig.count("w0 w15000 w29999 w30000")).isEqualTo(4);
  }

  @Test
  void slidingWindowsCostNoWriteForEachWindow() {
    rig.deploy(
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .groupBy(key -> key)
                .window(
                    Windows.sliding(Duration.ofHours(1), Duration.ofMinutes(1)), key -> Rig.START)
                .persistentAggregate("hourly", Aggregators.count()));

    Outcome outcome =
        rig.ingest(rig.next(IntStream.range(0, 10_000).mapToObj(i -> "k" + i % 1_000).toList()));

    assertThat(outcome.done()).isEqualTo(10_000);
    assertThat(rig.store.written.size() + rig.files.puts).isLessThan(10);
    assertThat(rig.value("hourly", "[\"k7\",\"2026-03-15T11:30:00Z\"]")).isEqualTo("10");
  }

  @Test
  void recordsThatWouldAddToAFullOrderedValueBecomeDeadLettersInAFewRunsAndHoldNothingUp() {
    AtomicInteger runs = new AtomicInteger();
    Consumer<Topology> users =
        topology ->
            topology
                .newStream(Rig.STREAM, Decoders.text())
                .peek(line -> runs.incrementAndGet())
                .map(Rig::split)
                .groupBy(words -> words.get(0))
                .persistentAggregate("users", Aggregators.distinctCount(words -> words.get(1)))
                .newValuesStream()
                .filterNull();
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
          pairs
              .persistentAggregate("second", Aggregators.sum(pair -> Long.parseLong(pair.get(1))))
              .newValuesStream()
              .filterNull();
        });
    rig.send("0 1");

    rig.send(Long.MAX_VALUE + " " + Long.MAX_VALUE, "1 1", "2 1");

    assertThat(List.of(rig.value("first", State.GLOBAL), rig.value("second", State.GLOBAL)))
        .containsOnly("3");
    assertThat(rig.deadLetters()).hasSize(1);
  }

  @Test
  void aBatchReadsEachEventIdOnce() {
    rig.deploy(
        Rig.wordCount(source -> source.dedupeBy(line -> line, Duration.ofDays(1)), Storage.runs()));
    rig.send("warm");
    rig.store.reads.clear();

    rig.ingest(rig.next(Rig.words("all w", 0, 1_000)));

    assertThat(rig.store.reads.stream().mapToInt(List::size).sum()).isBetween(1_000, 1_010);
  }
}
