package dev.tine.testing;

import static dev.tine.Aggregators.approximateDistinctCount;
import static dev.tine.Aggregators.combiner;
import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.reducer;
import static dev.tine.Decoders.text;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.Envelopes;
import dev.tine.Keyed;
import dev.tine.RetryableException;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Storage;
import dev.tine.Topology;
import dev.tine.Windows;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FaultSimulationTest {
  private static final Instant NOON = Instant.parse("2026-03-15T12:00:00Z");
  private static final List<String> WORDS = List.of("a", "b", "a", "c", "a", "b", "dd", "a");

  private static Supplier<Topology> job(Consumer<Source<String>> steps) {
    return () -> {
      Topology topology = new Topology("job");
      steps.accept(topology.newStream("in", text()));
      return topology;
    };
  }

  private static void countWords(Source<String> in) {
    in.groupBy(word -> word).persistentAggregate("counts", count());
  }

  private static void assertPasses(Consumer<Source<String>> steps, List<String> records) {
    assertThatCode(() -> FaultSimulation.check(job(steps), "in", records, 20, NOON))
        .doesNotThrowAnyException();
  }

  private static void assertFails(Consumer<Source<String>> steps, String state) {
    assertThatThrownBy(() -> FaultSimulation.check(job(steps), "in", WORDS))
        .isInstanceOf(AssertionError.class)
        .hasMessageMatching(
            "Schedule \\d+ .* In state '"
                + state
                + "', key '.+' is .+ under faults and .+ without.*");
  }

  @Test
  void aCountPassesWithEnvelopesAndBadRecords() {
    assertPasses(
        in ->
            in.unwrap(Envelopes.lines())
                .groupBy(Long::valueOf, Long.class)
                .persistentAggregate("counts", count()),
        List.of("1\n2", "", "2\nx\n1", "y", "3"));
  }

  @Test
  void whatDependsOnOrderOrOnWholeBatchesPassesIfTheTestAllowsIt() {
    Consumer<Source<String>> steps =
        in -> {
          State<String, Long> counts = in.groupBy(w -> w).persistentAggregate("counts", count());
          counts.newValuesStream().map(Keyed::value).persistentAggregate("changes", count());
          in.stateQuery(counts).filterNull().persistentAggregate("known", count());
          in.firstN(1, Comparator.naturalOrder())
              .persistentAggregate(
                  "firsts", reducer("join", Codecs.text(), () -> "", String::concat));
          in.partitionPersist(
              "odd",
              String.class,
              Codecs.longs(),
              (state, words) -> {
                for (String word : words) {
                  if (state.get(word) == null) {
                    state.put(word, 1L);
                  } else {
                    state.remove(word);
                  }
                }
              },
              Storage.opaque());
        };

    assertThatCode(
            () ->
                FaultSimulation.check(
                    job(steps),
                    Map.of("in", WORDS),
                    20,
                    NOON,
                    Set.of("changes", "known", "firsts")))
        .doesNotThrowAnyException();
  }

  @Test
  void windowsThatCloseWhileTheFaultsGoOnPass() {
    Windows windows =
        Windows.tumbling(Duration.ofSeconds(5)).allowedLateness(Duration.ofSeconds(2));
    assertPasses(
        in ->
            in.groupBy(time -> "all")
                .window(windows.retention(Duration.ofSeconds(60)), Instant::parse)
                .persistentAggregate("counts", count()),
        IntStream.range(-2, 12).mapToObj(n -> NOON.plusSeconds(3L * n).toString()).toList());
  }

  @Test
  void aSketchOfAFewValuesPasses() {
    assertPasses(in -> in.persistentAggregate("few", approximateDistinctCount(w -> w)), WORDS);
  }

  @Test
  void aNonTransactionalStateIsExactToo() {
    assertPasses(
        in -> {
          countWords(in);
          in.persistentAggregate("rough", count(), Storage.nonTransactional());
        },
        WORDS);
  }

  @Test
  void recordsNeedNotBeText() {
    Supplier<Topology> job =
        () -> {
          Topology topology = new Topology("job");
          topology
              .newStream("in", Decoders.bytes())
              .groupBy(bytes -> "b" + bytes[0])
              .persistentAggregate("counts", count());
          return topology;
        };
    List<byte[]> records = List.of(new byte[] {-1}, new byte[] {-2}, new byte[] {-1});

    assertThatCode(() -> FaultSimulation.checkBytes(job, "in", records, 20, NOON))
        .doesNotThrowAnyException();
  }

  @Test
  void aStepThatRemembersRecordsFails() {
    assertFails(
        in -> {
          Set<String> seen = new HashSet<>();
          in.filter(seen::add).groupBy(word -> word).persistentAggregate("once", count());
        },
        "once");
  }

  @Test
  void aStepThatNeverAnswersTheSameTwiceFails() {
    AtomicLong ticks = new AtomicLong();
    assertFails(
        in ->
            in.groupBy(word -> "at " + ticks.incrementAndGet()).persistentAggregate("at", count()),
        "at");
  }

  @Test
  void aCombinerThatIsNotCommutativeFails() {
    assertFails(
        in ->
            in.persistentAggregate(
                "joined", combiner("join", Codecs.text(), w -> w, String::concat, () -> "")),
        "joined");
  }

  @Test
  void aSimulationThatWouldCheckNothingIsRefused() {
    Supplier<Topology> numbers = job(in -> in.map(Long::valueOf).persistentAggregate("n", count()));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> FaultSimulation.check(numbers, "in", WORDS))
        .withMessageContainingAll("nothing to check", "NumberFormatException");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FaultSimulation.check(numbers, "in", List.of()))
        .withMessageContaining("nothing to check");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FaultSimulation.check(numbers, "in", List.of("1"), 0, NOON))
        .withMessageContaining("at least one schedule");
  }

  @Test
  void aStreamThatIsUnknownOrNotExactIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FaultSimulation.check(job(FaultSimulationTest::countWords), "x", WORDS))
        .withMessageContaining("no stream named 'x'");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> FaultSimulation.check(job(in -> countWords(in.nonTransactional())), "in", WORDS))
        .withMessageContaining("non-transactional");
  }

  @Test
  void aStepThatAlwaysAsksForARetryIsNamed() {
    Consumer<String> down =
        word -> {
          throw new RetryableException("The price list is down.");
        };

    assertThatIllegalStateException()
        .isThrownBy(
            () ->
                FaultSimulation.check(
                    job(in -> in.peek(down).persistentAggregate("n", count())), "in", WORDS))
        .withMessageContaining("The price list is down.");
  }
}
