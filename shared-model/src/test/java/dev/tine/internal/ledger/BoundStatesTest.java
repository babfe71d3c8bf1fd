package dev.tine.internal.ledger;

import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.store.Backing;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.MemoryFileStore;
import dev.tine.rig.Cache;
import dev.tine.rig.Rig;
import java.util.List;
import org.junit.jupiter.api.Test;

/** States whose cells are in another store than the heads. */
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
    in.groupBy(word -> word).persistentAggregate("counts", Aggregators.count());
  }

  @Test
  void tablesStayAtFormatOneUntilAStateIsBoundAndThenGoOnFromTheirOpenIntent() {
    rig.send("dog");
    List<Message> interrupted = rig.next("dog");
    rig.dieBefore(Rig::isCommit, interrupted);
    assertThat(rig.store.all(Manifest.class).get(0).format()).isEqualTo(1);

    deployBoth();
    assertThat(rig.value("counts", "dog")).isEqualTo("null");
    rig.ingest(interrupted);

    assertThat(rig.store.all(Manifest.class).get(0).format()).isEqualTo(2);
    assertThat(List.of(rig.value("lines", State.GLOBAL), rig.value("counts", "dog")))
        .containsExactly("2", "1");
    assertThat(rig.store.all(Cell.class)).noneMatch(Rig.cellOf("dog"));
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
  void aDeployThatLacksTheStoreDoesNotPretendToUndoWritesToIt() {
    deployBoth();
    rig.send("dog");
    List<Message> interrupted = rig.next("dog");
    rig.dieBefore(Rig::isCommit, interrupted);

    rig.bound.clear();
    rig.deploy(BoundStatesTest::lines);
    assertStops(() -> rig.ingest(interrupted), Kind.CONFLICT, "state 'counts'", "'memcached'");

    deployBoth();
    rig.ingest(interrupted);
    assertThat(rig.value("counts", "dog")).isEqualTo("2");
  }

  @Test
  void aStoreWithNoOrderRefusesRangesAndExportsByNameAndShowsAKeysCells() {
    deployBoth();
    rig.send("dog");

    assertStops(
        () -> rig.queries.export("counts", null), Kind.BAD_REQUEST, "'counts' is in memcached");
    assertStops(
        () -> rig.queries.range("counts", List.of("dog"), null, null, null),
        Kind.BAD_REQUEST,
        "no ranges");
    assertThat(Rig.json(rig.queries.cells("counts", "dog")).get("value").asLong()).isEqualTo(1);
  }

  @Test
  void aStoreThatHasLostItsMarkIsNeverMarkedAgain() {
    deployBoth();
    rig.send("dog");
    cache.flush();
    rig.restart();

    assertStops(() -> rig.send("dog"), Kind.CONFLICT, "lost");
    assertStops(() -> rig.value("counts", "dog"), Kind.CONFLICT, "lost");
  }

  private void deployBoth() {
    rig.bound.put("counts", new Backing.Cells("memcached", cache));
    rig.deploy(BoundStatesTest::both);
  }
}
