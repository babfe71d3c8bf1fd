package dev.tine;

import static dev.tine.Aggregators.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.plan.Plan;
import dev.tine.rig.Rig;
import dev.tine.testing.FaultSimulation;
import dev.tine.testing.LocalDriver;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class LookupTest {
  @Test
  void aLookupSeesWhatWasCommittedBefore() {
    Topology topology = topology(Storage.opaque());

    LocalDriver driver = new LocalDriver(topology);
    driver.feed("in", "a");
    driver.feed("joins", "a", "a");
    driver.feed("in", "a", "b");
    assertThat(driver.state("seen")).isEqualTo(Map.of("a null", 1L, "a 2", 1L, "b null", 1L));
  }

  @Test
  void aLookupDoesNotSeeATxidThatHasNotCommitted() {
    Rig rig = new Rig(topology -> declare(topology, Storage.opaque()));
    rig.dieBefore(Rig::isCommit, () -> rig.ingestor.ingest("joins", rig.next("a"), rig.deadline()));

    rig.ingest(Rig.queued("m", "a"));
    assertThat(rig.value("seen", "a null")).isEqualTo("1");
  }

  @Test
  void faultsChangeNoLookupOfRecordsThatWereAcknowledged() {
    Map<String, List<String>> records =
        Map.of("joins", List.of("a", "b", "a", "c", "a"), "in", List.of("a", "b", "c", "d", "a"));
    for (Storage storage : List.of(Storage.runs(), Storage.opaque())) {
      FaultSimulation.check(() -> topology(storage), records, 50, Rig.START);
    }
  }

  @Test
  void theSimulationFindsAStepThatRemembersInEitherStream() {
    for (String faulty : List.of("left", "right")) {
      Supplier<Topology> topologies =
          () -> {
            Topology topology = new Topology("two");
            for (String name : List.of("left", "right")) {
              Set<String> seen = new HashSet<>();
              topology
                  .newStream(name, Decoders.text())
                  .filter(word -> !name.equals(faulty) || seen.add(word))
                  .persistentAggregate(name, count());
            }
            return topology;
          };
      List<String> words = List.of("a", "b", "a", "c");
      assertThatThrownBy(
              () ->
                  FaultSimulation.check(
                      topologies, Map.of("left", words, "right", words), 200, Rig.START))
          .isInstanceOf(AssertionError.class)
          .hasMessageContaining("In state '" + faulty + "'");
    }
  }

  @Test
  void aStreamCannotLookUpAStateThatItFeeds() {
    Stream<String> words = new Topology("own").newStream("in", Decoders.text());
    State<String, Long> counts = words.groupBy(word -> word).persistentAggregate("counts", count());
    assertThatThrownBy(() -> words.lookup(counts, word -> word, (word, n) -> word))
        .hasMessageContaining("[in] also feeds 'counts'");
  }

  @Test
  void aStateQueryInAStreamLeavesTheParallelismAsItIs() {
    Topology topology = new Topology("ordered");
    State<String, Long> joined = declare(topology, Storage.runs());
    topology.newStream("more", Decoders.text()).stateQuery(joined);

    assertThat(Plan.of(topology).describe().parallelism()).isEqualTo(3);
  }

  private static Topology topology(Storage storage) {
    Topology topology = new Topology("lookup");
    declare(topology, storage);
    return topology;
  }

  private static State<String, Long> declare(Topology topology, Storage storage) {
    State<String, Long> joined =
        topology
            .newStream("joins", Decoders.text())
            .groupBy(name -> name)
            .persistentAggregate("joined", count(), storage);
    topology
        .newStream("in", Decoders.text())
        .parallelismHint(3)
        .lookup(joined, name -> name, (name, times) -> name + " " + times)
        .groupBy(text -> text)
        .persistentAggregate("seen", count(), storage);
    return joined;
  }
}
