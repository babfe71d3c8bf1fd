package dev.tine;

import static dev.tine.Aggregators.count;
import static dev.tine.Aggregators.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.testing.FaultSimulation;
import dev.tine.testing.LocalDriver;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** A result that depends on where batches are cut cannot be had by accident. */
class PerBatchTest {
  private static final Instant NOON = Instant.parse("2026-03-15T12:00:00Z");

  /** A call costs 10 until the customer has made one, and 1 from then on. */
  private static Topology tiers(Consumer<State<Windowed<String>, Long>> rules) {
    Topology topology = new Topology("job");
    Stream<String> calls = topology.newStream("in", Decoders.text());
    State<String, Long> made = calls.groupBy(call -> call).persistentAggregate("made", count());
    rules.accept(
        monthly(calls.stateQuery(made, call -> call, (call, before) -> before == null ? 10L : 1L)));
    return topology;
  }

  private static State<Windowed<String>, Long> monthly(Stream<Long> amounts) {
    return amounts
        .groupBy(amount -> "acme")
        .window(Windows.months(ZoneOffset.UTC), amount -> NOON)
        .persistentAggregate("cost", sum());
  }

  @Test
  void aBilledStateBehindAStepThatSeesOneBatchIsRefusedUnlessItSaysPerBatch() {
    assertThatThrownBy(() -> new LocalDriver(tiers(cost -> cost.emitOnClose("invoice"))))
        .hasMessageContainingAll("'cost'", "'stateQuery'", "perBatch()");

    LocalDriver driver = new LocalDriver(tiers(cost -> cost.emitOnClose("invoice").perBatch()));
    driver.feed("in", "acme", "acme");
    assertThat(driver.state("cost").values()).containsExactly(20L);
  }

  @Test
  void soIsOneBehindAnyOtherSuchStep() {
    List<UnaryOperator<Stream<Long>>> steps =
        List.of(
            in -> in.aggregate(sum()),
            in -> in.firstN(1, Long::compare),
            in -> in.max(Long::compare),
            in -> in.groupBy(Object::toString).aggregate(sum()).map(Keyed::value),
            in -> in.persistentAggregate("all", sum()).newValuesStream().map(Keyed::value));
    for (UnaryOperator<Stream<Long>> step : steps) {
      Topology topology = new Topology("job");
      monthly(step.apply(topology.newStream("in", Decoders.text()).map(Long::valueOf)))
          .emitOnClose("invoice");

      assertThatThrownBy(() -> new LocalDriver(topology)).hasMessageContaining("perBatch()");
    }
  }

  @Test
  void anyStateBehindAJoinIsRefusedUnlessItSaysPerBatch() {
    Topology topology = new Topology("job");
    Stream<String> in = topology.newStream("in", Decoders.text());
    State<String, Long> sessions =
        in.filter("start"::equals)
            .join(in.filter("end"::equals), start -> 1, end -> 1, String::concat)
            .map(String::length)
            .persistentAggregate("sessions", count());

    assertThatThrownBy(() -> new LocalDriver(topology))
        .hasMessageContainingAll("'sessions'", "'join'", "perBatch()");

    sessions.perBatch();
    LocalDriver driver = new LocalDriver(topology);
    driver.feed("in", "start", "end");
    assertThat(driver.state(sessions).values()).containsExactly(1L);
  }

  @Test
  void theFaultSimulationFailsAJobThatDependsOnBatchesUnlessTheTestAllowsIt() {
    Supplier<Topology> job = () -> tiers(State::perBatch);
    Map<String, List<String>> calls = Map.of("in", List.of("acme", "acme", "acme"));

    assertThatThrownBy(() -> FaultSimulation.check(job, calls, 1, NOON))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "'cost'", "30 with all records in one batch", "12 in batches of 1");
    FaultSimulation.check(job, calls, 1, NOON, Set.of("cost"));
  }
}
