package dev.tine.internal.catalog;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.internal.store.StoreException;
import dev.tine.rig.Cache;
import dev.tine.rig.Rig;
import dev.tine.rig.ScriptedFiles;
import dev.tine.rig.ScriptedStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** States whose cells are in another store than the log. */
class BoundStatesTest {
  private final Cache cache = new Cache();
  private final Rig rig = new Rig(BoundStatesTest::lines);

  private static void lines(Topology topology) {
    topology
        .newStream(Rig.STREAM, Decoders.text())
        .persistentAggregate("lines", Aggregators.count());
  }

  private static void both(Topology topology) {
    Stream<String> in = topology.newStream(Rig.STREAM, Decoders.text());
    in.persistentAggregate("lines", Aggregators.count());
    in.groupBy(word -> word).persistentAggregate("counts", Aggregators.count()).acceptGaps();
  }

  @Test
  void aBoundStateCanJoinATopologyAndKeepsNoCellInTheTable() {
    rig.send("dog");
    deployBoth();
    assertThat(rig.value("counts", "dog")).isEqualTo("null");
    rig.send("dog");
    rig.checkpoint();

    assertThat(List.of(rig.value("lines", State.GLOBAL), rig.value("counts", "dog")))
        .containsExactly("2", "1");
    assertThat(rig.store.memory.items()).noneMatch(Rig.cellOf("dog"));
  }

  @Test
  void aBindingToTheTableGivesADefaultStateCells() {
    rig.bound.put("counts", new Backing.Home());
    rig.deploy(BoundStatesTest::both);
    rig.send("dog");

    assertThat(rig.cell("dog").attributes().number("val")).isEqualTo(1);
  }

  @Test
  void aDeployThatHasAStateInAnotherStoreIsRefused() {
    deployBoth();
    rig.send("dog");

    rig.bound.clear();
    rig.restart();
    assertStops(() -> rig.send("dog"), Kind.CONFLICT, "store 'memcached'", "declares 'default'");
    rig.bound.put("counts", new Backing.Files("s3", new MemoryFileStore()));
    rig.restart();
    assertStops(
        () -> rig.value("counts", "dog"), Kind.CONFLICT, "store 'memcached'", "declares 's3'");
  }

  @Test
  void aBindingOfAnUnknownStateIsRefused() {
    rig.bound.put("count", new Backing.Cells("memcached", cache));

    assertStops(
        () -> rig.deploy(BoundStatesTest::both), Kind.NOT_FOUND, "'count'", "lines, counts");
  }

  @Test
  void changesWaitInRunsWhileADeployLacksTheirStateAndItsStore() {
    deployBoth();
    rig.send("dog");
    rig.store.after(
        Rig::isCommit,
        commit -> {
          throw new ScriptedStore.Death();
        });
    assertThatThrownBy(() -> rig.send("dog")).isInstanceOf(ScriptedStore.Death.class);

    rig.bound.clear();
    rig.deploy(BoundStatesTest::lines);
    rig.send("cat");
    rig.checkpoint();
    deployBoth();

    assertThat(rig.value("counts", "dog")).isEqualTo("2");
  }

  @Test
  void aStoreWithNoOrderRefusesRangesAndExportsByNameAndShowsAKeysCells() {
    deployBoth();
    rig.send("dog");

    assertStops(() -> rig.queries.export("counts", null), Kind.BAD_REQUEST, "'counts' (memcached)");
    assertStops(
        () -> rig.queries.range("counts", List.of("dog"), null, null, null),
        Kind.BAD_REQUEST,
        "no ranges");
    assertThat(Rig.json(rig.queries.cells("counts", "dog")).get("value").asLong()).isEqualTo(1);
  }

  @Test
  void aFlushedStoreStopsItsStateForGoodAndNoOther() {
    deployBoth();
    rig.send("dog");
    cache.flush();
    rig.restart();

    assertThat(rig.send("dog").troubles()).singleElement().asString().contains("lost");
    IntStream.range(0, 150).forEach(txid -> rig.send("dog"));

    assertStops(() -> rig.value("counts", "dog"), Kind.CONFLICT, "lost");
    assertThat(rig.value("lines", State.GLOBAL)).isEqualTo("152");
    assertThat(rig.status().get("checkpoint").asLong()).isEqualTo(128);
  }

  @Test
  void aStoreOfFilesThatIsDownHoldsUpNoOtherStateAndMissesNothing() {
    ScriptedFiles files = new ScriptedFiles(new MemoryFileStore());
    rig.bound.put("counts", new Backing.Files("s3", files));
    rig.deploy(BoundStatesTest::both);
    files.beforeRequest =
        () -> {
          throw new StoreException("down", null);
        };

    List<String> troubles = new ArrayList<>();
    IntStream.range(0, 400).forEach(txid -> troubles.addAll(rig.send("dog").troubles()));
    assertThat(troubles).containsOnly("down");
    assertThat(rig.value("lines", State.GLOBAL)).isEqualTo("400");

    files.beforeRequest = () -> {};
    rig.checkpoint();
    rig.restart();
    assertThat(rig.value("counts", "dog")).isEqualTo("400");
    assertThat(files.memory.names()).isNotEmpty();
  }

  @Test
  void aStoreOfFilesThatIsLostStopsItsStateAndNoOther() {
    ScriptedFiles files = new ScriptedFiles(new MemoryFileStore());
    rig.bound.put("counts", new Backing.Files("s3", files));
    rig.deploy(BoundStatesTest::both);
    rig.send("dog");
    rig.checkpoint();
    files.restore(Map.of());
    rig.restart();

    List<String> troubles = new ArrayList<>();
    IntStream.range(0, 400).forEach(txid -> troubles.addAll(rig.send("dog").troubles()));

    assertThat(troubles).isNotEmpty().allMatch(trouble -> trouble.contains("is missing"));
    assertStops(() -> rig.value("counts", "dog"), Kind.CONFLICT, "is missing");
    assertThat(rig.value("lines", State.GLOBAL)).isEqualTo("401");
  }

  private void deployBoth() {
    rig.bound.put("counts", new Backing.Cells("memcached", cache));
    rig.deploy(BoundStatesTest::both);
  }
}
