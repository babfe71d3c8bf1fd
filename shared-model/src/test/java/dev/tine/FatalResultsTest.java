package dev.tine;

import static dev.tine.Aggregators.count;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Ticks.Tick;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Replays;
import dev.tine.internal.operate.Operations;
import dev.tine.rig.Rig;
import dev.tine.rig.ScriptedStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A result on which a step loops, or which kills the function in another way. */
class FatalResultsTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWindowOrASessionBecomesADeadLetterAndTheOthersCount(boolean sessions) {
    Windows windows = sessions ? Windows.sessions(MINUTE) : Windows.tumbling(MINUTE);
    Rig rig = new Rig(topology -> countOrDie(keysOf(topology, windows)));
    List<String> ticks = new ArrayList<>(List.of("k300-fatal 1"));
    IntStream.range(100, 700).forEach(key -> ticks.add("k" + key + " 1"));
    rig.send(ticks.toArray(String[]::new));

    assertSetAside(rig, "600");
    assertThat(rig.deadLetters().get(0).get("source").asText()).contains("k300-fatal");

    rig.deploy(topology -> keysOf(topology, windows).persistentAggregate("out", count()));
    new Replays(rig.ingestor).replay(rig.deadLetterIds(), rig.deadline());
    assertThat(rig.value("out", State.GLOBAL)).isEqualTo("601");
  }

  @Test
  void soDoesOneOfManyUnmatchedRecordsOfOneKeyAndTime() {
    Rig rig =
        new Rig(
            topology -> {
              Source<Tick> in = ticks(topology, Rig.STREAM);
              countOrDie(
                  Ticks.side(in, "left")
                      .leftJoinWithin(
                          Ticks.side(in.filter(tick -> false), "right"),
                          MINUTE,
                          MINUTE,
                          (left, right) -> left.label()));
            });
    rig.send(oneKey());

    assertSetAside(rig, "40");
  }

  @Test
  void soDoesOneThatATablesBatchLetsGoWhileThatSourceGoesOn() {
    Rig rig =
        new Rig(
            topology -> {
              State<String, Long> table =
                  topology
                      .newStream("table", Decoders.text())
                      .groupBy(key -> key)
                      .persistentAggregate("table", count());
              countOrDie(
                  Ticks.side(ticks(topology, Rig.STREAM), "waiting")
                      .joinTable(table, Duration.ofDays(9), (tick, value) -> tick.label()));
            });
    rig.send(oneKey());
    List<Message> batch = List.of(Rig.queued("first", "a"));
    assertThat(dies(rig, () -> rig.ingestor.ingest("table", batch, rig.deadline()))).isTrue();
    assertThat(dies(rig, () -> rig.ingestor.ingest("table", batch, rig.deadline()))).isFalse();
    assertThat(List.of(sweepDies(rig), sweepDies(rig))).containsOnly(true);

    List<Message> next = List.of(Rig.queued("second", "a"));
    assertThat(dies(rig, () -> rig.ingestor.ingest("table", next, rig.deadline()))).isFalse();
    assertSetAside(rig, "40");
  }

  @Test
  void meanwhileTheStepIsStuckAndTheSweepDoesItsOtherWorkFirst() {
    Consumer<Topology> fatal = topology -> countOrDie(keysOf(topology, Windows.tumbling(MINUTE)));
    Consumer<Topology> other =
        topology ->
            ticks(topology, "other")
                .groupBy(Tick::key)
                .window(Windows.tumbling(MINUTE), Tick::time)
                .finalAggregate("others", count())
                .persistentAggregate("given", count());
    Rig rig = new Rig(fatal.andThen(other).andThen(topology -> countKept(topology, "old")));
    rig.send("fatal 1");
    rig.ingestor.ingest("other", List.of(Rig.queued("1", "a 1")), rig.deadline());
    rig.ingestor.ingest("kept", List.of(Rig.queued("2", "a")), rig.deadline());
    rig.deploy(fatal.andThen(other).andThen(topology -> countKept(topology, "new")));
    rig.now += Duration.ofHours(2).toMillis();

    assertThat(List.of(sweepDies(rig), sweepDies(rig), sweepDies(rig))).containsOnly(true);

    assertThat(rig.value("given", State.GLOBAL)).isEqualTo("1");
    assertThat(rig.value("new", State.GLOBAL)).isEqualTo("1");
    assertThat(rig.status().get("held"))
        .map(held -> held.get("source").asText() + " " + held.get("stuck"))
        .containsExactly("open.results true");
  }

  private static void countKept(Topology topology, String state) {
    topology
        .newStream("kept", Decoders.text())
        .keepHistory(text -> text, text -> Rig.START, Duration.ofDays(400))
        .persistentAggregate(state, count());
  }

  private static String[] oneKey() {
    List<String> ticks = new ArrayList<>();
    IntStream.range(0, 20).forEach(label -> ticks.add("a 1 " + label));
    ticks.add("a 1 fatal");
    ticks.addAll(Collections.nCopies(20, "a 1 twin"));
    return ticks.toArray(String[]::new);
  }

  private static Source<Tick> ticks(Topology topology, String name) {
    return topology.newStream(name, Tick::decode).watermark(Tick::time, Ticks.LAG);
  }

  private static Stream<String> keysOf(Topology topology, Windows windows) {
    return ticks(topology, Rig.STREAM)
        .groupBy(Tick::key)
        .window(windows, Tick::time)
        .finalAggregate("open", count())
        .map(result -> result.key().key());
  }

  private static void countOrDie(Stream<String> results) {
    results
        .peek(
            text -> {
              if (text.endsWith("fatal")) {
                throw new ScriptedStore.Death();
              }
            })
        .persistentAggregate("out", count());
  }

  private static void assertSetAside(Rig rig, String others) {
    rig.now += Duration.ofHours(2).toMillis();
    for (int sweeps = 1; sweepDies(rig); sweeps++) {
      assertThat(sweeps).isLessThan(8);
    }
    assertThat(rig.deadLetters())
        .singleElement()
        .satisfies(letter -> assertThat(letter.get("cause").asText()).contains("loops"));
    assertThat(rig.value("out", State.GLOBAL)).isEqualTo(others);
    assertThat(rig.status().get("held")).isEmpty();
  }

  private static boolean sweepDies(Rig rig) {
    rig.now += MINUTE.toMillis();
    return dies(rig, () -> new Operations(rig.ingestor).sweep(rig.deadline()));
  }

  private static boolean dies(Rig rig, Runnable work) {
    try {
      work.run();
      return false;
    } catch (ScriptedStore.Death death) {
      rig.restart();
      return true;
    }
  }
}
