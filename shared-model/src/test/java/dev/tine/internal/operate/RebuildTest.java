package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.MARCH;
import static dev.tine.internal.operate.Billing.use;
import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Topology;
import dev.tine.Windows;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.json.Json;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.internal.operate.Billing.Use;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Manifest;
import dev.tine.internal.store.Operation.Phase;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

class RebuildTest {
  @ParameterizedTest
  @EnumSource
  void aMendedRateIsAppliedToEveryRecordOnceAndIngestGoesOn(Place place) {
    Billing billing = new Billing(place);
    billing.deploy(10);
    billing.rig.send(use("acme", 2_000, 3), use("acme", 700, 3), use("bolt", 1, 2));
    billing.deploy(3);
    billing.rig.send(use("acme", 10, 3));
    assertThat(billing.credits("acme", 3)).isEqualTo("27030");

    assertThat(billing.rebuild("credits").counts().handled()).isEqualTo(4);

    assertThat(billing.credits("acme", 3)).isEqualTo("8130");
    billing.rig.send(use("bolt", 1, 2));
    billing.rebuild("credits");
    assertThat(billing.credits("bolt", 2)).isEqualTo("6");
    assertThat(billing.rig.value("all", State.GLOBAL)).isEqualTo("5");
    assertThat(billing.manifest().states().keySet())
        .filteredOn(name -> name.startsWith("credits"))
        .hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.EXCLUDE, names = "CACHE")
  void aDryRunListsTheChangesAndMakesNone(Place place) {
    Billing billing = new Billing(place);
    billing.rig.send(use("acme", 5, 3), use("bolt", 0, 3));
    billing.deploy(3);

    Progress progress =
        billing
            .operations()
            .rebuild(
                "credits",
                new Operations.Options(true, false),
                OptionalLong.empty(),
                billing.rig.deadline());

    assertThat(progress.isDone()).isTrue();
    assertThat(progress.differences())
        .map(one -> Json.write(List.of(one.key(), one.before(), one.after())))
        .containsExactly("[[\"acme\",\"2026-03\"],5,15]");
    assertThat(billing.credits("acme", 3)).isEqualTo("5");
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.EXCLUDE, names = "TRANSACTIONAL")
  void aStateMovesToAnyOtherLayoutOrStore(Place from) {
    for (Place to : EnumSet.complementOf(EnumSet.of(Place.TRANSACTIONAL))) {
      Billing billing = new Billing(from);
      billing.rig.send(use("acme", 5, 3));
      billing.place = to;
      billing.deploy();

      List.of("credits", "peak", "models").forEach(billing::rebuild);

      billing.rig.send(use("acme", 2, 3));
      assertThat(billing.credits("acme", 3)).as("%s", to).isEqualTo("7");
      assertThat(billing.rig.value("peak", "acme")).isEqualTo("5");
      Map<String, String> traits =
          billing.manifest().states().get(billing.manifest().orders().liveName("credits")).traits();
      assertThat(traits.containsKey("spread")).isEqualTo(to == Place.SPREAD);
      assertThat(traits.get("buckets").equals("0")).isEqualTo(to != Place.PACKED);
      assertThat(traits.containsKey("store")).isEqualTo(!billing.rig.bound.isEmpty());
    }
  }

  @Test
  void aStateKeepsItsOldLayoutUntilItIsRebuilt() {
    Billing billing = new Billing(Place.SPREAD);
    billing.rig.send(use("acme", 5, 3));
    billing.place = Place.FILES;
    billing.deploy();

    billing.rig.send(use("acme", 2, 3));

    assertThat(billing.credits("acme", 3)).isEqualTo("7");
    assertThat(billing.files.names()).isEmpty();
  }

  @Test
  void aRangeThatBeganBeforeTheFirstTxidDoesNotMisreadAnotherDeploysLayout() {
    Billing billing = new Billing(Place.TRANSACTIONAL);
    Ingestor first = billing.rig.ingestor;
    billing.place = Place.PER_KEY;
    billing.deploy();
    billing.rig.store.beforeQuery =
        () -> first.ingest(Rig.STREAM, billing.rig.next(use("acme", 5, 3)), billing.rig.deadline());

    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo("[]");
    assertThat(billing.rig.store.itemsListed).isZero();
  }

  @Test
  void aStateWithOtherWindowsStopsUntilItIsRebuilt() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 5, 2), use("acme", 2, 3));
    billing.months = Windows.years(ZoneOffset.UTC);
    billing.deploy();
    assertStops(
        () -> billing.rig.queries.drpc("months", "acme"),
        Kind.CONFLICT,
        "windows",
        "tine rebuild credits");
    assertStops(() -> billing.rig.send(use("acme", 1, 3)), Kind.CONFLICT, "tine rebuild credits");

    billing.rebuild("credits");

    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo("[[\"7 false\"]]");
  }

  @Test
  void aCacheThatWasLostIsFilledAgain() {
    Billing billing = new Billing(Place.CACHE);
    billing.rig.send(use("acme", 5, 3));
    List<Message> interrupted = billing.rig.next(use("acme", 2, 3));
    billing.rig.dieBefore(Rig::isCommit, interrupted);
    billing.cache.flush();
    assertStops(() -> billing.credits("acme", 3), Kind.CONFLICT, "lost");

    List.of("credits", "peak", "models").forEach(billing::rebuild);

    billing.rig.ingest(interrupted);
    assertThat(billing.credits("acme", 3)).isEqualTo("7");
  }

  @Test
  void aCacheThatIsLostDuringAnOperationHoldsUpNoRebuild() {
    for (boolean closing : List.of(true, false)) {
      Billing billing = new Billing(Place.CACHE);
      billing.rig.send(use("acme", 5, 3));
      List<Message> interrupted = billing.rig.next(use("acme", 2, 3));
      billing.rig.dieBefore(Rig::isCommit, interrupted);
      billing.rig.dieBefore(
          Head.class::isInstance,
          () -> {
            var unused = closing ? billing.close(MARCH) : billing.rebuild("credits");
          });
      billing.cache.flush();

      assertStops(
          () -> billing.rebuild("credits"),
          Kind.CONFLICT,
          closing ? "`tine close" : "lost the new values");
      billing.close(MARCH);
      List.of("credits", "peak", "models").forEach(state -> billing.rebuild(state, false, true));

      billing.rig.ingest(interrupted);
      assertThat(billing.credits("acme", 3)).isEqualTo("7");
    }
  }

  @Test
  void aNewStateIsFilledAndKeepsWhatItHasCountedSinceOnce() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 5, 3));
    billing.more = uses -> uses.persistentAggregate("tokens", Aggregators.sum(Use::tokens));
    billing.deploy();
    billing.rig.send(use("acme", 2, 3));

    assertThat(billing.rebuild("tokens").notes()).isEmpty();

    assertThat(billing.rig.value("tokens", State.GLOBAL)).isEqualTo("7");
  }

  @Test
  void aClosedWindowChangesOnlyIfItIsReopened() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 5, 2), use("acme", 1, 3));
    billing.close(MARCH);
    billing.rebuild("credits");
    billing.deploy(3);

    assertStops(
        () -> billing.rebuild("credits"),
        Kind.CONFLICT,
        "2026-02",
        "--reopen",
        "The state is as it was");
    assertThat(List.of(billing.credits("acme", 2), billing.credits("acme", 3)))
        .containsExactly("5", "1");

    billing.rebuild("credits", false, true);
    assertThat(billing.rig.queries.drpc("months", "acme"))
        .isEqualTo("[[\"15 true\"],[\"3 false\"]]");
  }

  @Test
  void itIsRefusedIfTheHistoryBeganAfterTheStateOrHasForgottenPartOfIt() {
    Billing late = new Billing(Place.PER_KEY);
    late.keep = null;
    late.deploy();
    late.rig.send(use("acme", 5, 3));
    assertStops(() -> late.rebuild("credits"), Kind.CONFLICT, "needs keepHistory");
    late.keep = Duration.ofDays(30);
    late.deploy();
    assertStops(() -> late.rebuild("credits"), Kind.CONFLICT, "while no history");

    Billing old = new Billing(Place.PER_KEY);
    old.rig.send(use("acme", 5, 3));
    old.rig.now += Duration.ofDays(400).toMillis();
    assertStops(() -> old.rebuild("credits"), Kind.CONFLICT, "keeps them for only");
  }

  @Test
  void itIsRefusedForAStateThatDependsOnOrder() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.more =
        uses ->
            uses.persistentAggregate(
                "last",
                Aggregators.reducer("last", Codecs.longs(), () -> 0L, (last, use) -> use.tokens()));
    billing.deploy();

    assertStops(() -> billing.rebuild("last"), Kind.CONFLICT, "order");
  }

  @Test
  void aDeployMayNotLeaveAGapInAHistory() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 5, 3));
    billing.keep = null;
    billing.deploy();

    assertStops(() -> billing.rig.send(use("acme", 1, 3)), Kind.CONFLICT, "keepHistory");
  }

  @Test
  void aRecordThatTheNewCodeFailsOnStopsItUntilTheRecordIsCancelled() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 0, 3), use("acme", 5, 3));
    billing.credits = use -> 100 / use.tokens();
    billing.deploy();

    assertStops(() -> billing.rebuild("credits"), Kind.CONFLICT, "fails on record", "by zero");
    assertThat(billing.credits("acme", 3)).isEqualTo("5");

    billing.cancel("acme", 0);
    billing.rebuild("credits");
    assertThat(billing.credits("acme", 3)).isEqualTo("20");
  }

  @Test
  void oneOperationRunsAtATimeAndOneThatDiedGoesOnOrIsAbandoned() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 5, 3));
    billing.deploy(3);
    billing.rig.dieBefore(Rig.cellOf("acme"), () -> billing.rebuild("credits"));

    assertStops(() -> billing.close(MARCH), Kind.CONFLICT, "`tine rebuild credits`");
    assertThat(Rig.json(billing.rig.queries.status()).get("operation").toString())
        .contains("rebuild", "replaying");
    assertThat(
            billing
                .operations()
                .abandon("credits", OptionalLong.empty(), billing.rig.deadline())
                .isDone())
        .isTrue();
    assertThat(billing.credits("acme", 3)).isEqualTo("5");

    billing.rig.dieBefore(Rig.cellOf("acme"), () -> billing.rebuild("credits"));
    billing.rig.send(use("acme", 1, 3));
    billing.rebuild("credits");
    assertThat(billing.credits("acme", 3)).isEqualTo("18");
  }

  @ParameterizedTest
  @EnumSource(names = {"PER_KEY", "FILES"})
  void aLongOneGoesInStepsThatFitARequestAndWritesInProportion(Place place) {
    Billing billing = new Billing(place);
    for (int batch = 0; batch < 4; batch++) {
      billing.rig.send(
          IntStream.range(0, 1_500).mapToObj(n -> use("c" + n, n, 3)).toArray(String[]::new));
    }
    billing.deploy(3);
    billing.rig.store.written.clear();
    billing.rig.store.afterPut = put -> billing.rig.now += 2;
    billing.rig.timeout = Duration.ofSeconds(10);

    long before = billing.rig.now;
    billing.rebuild("credits");

    assertThat(billing.rig.now - before).isGreaterThan(billing.rig.timeout.toMillis());
    assertThat(billing.rig.store.written)
        .as("a margin and a cell for each chunk, and a tombstone for each key")
        .hasSizeLessThan(6_000 * 2 + 1_500 + 200);
    assertThat(Rig.pages(cursor -> billing.rig.queries.export("credits", cursor)))
        .hasSize(1_500)
        .allSatisfy(
            row ->
                assertThat(row.get("value").asLong())
                    .isEqualTo(12 * Long.parseLong(row.get("key").get(0).asText().substring(1))));
  }

  @Test
  void aRivalThatDiesWhileClearingLeavesNoLaneStuck() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 5, 3));
    billing.place = Place.CACHE;
    billing.deploy();
    billing.rig.store.before(
        item ->
            item instanceof Manifest manifest
                && manifest
                    .orders()
                    .running()
                    .filter(one -> one.phase() == Phase.CLEARING && one.place().part() == 1)
                    .isPresent(),
        put -> {
          billing.rig.restart();
          billing.rig.dieBefore(Rig.cellOf("acme"), () -> billing.rebuild("credits"));
        });
    billing.rebuild("credits");
    assertThat(billing.rig.store.all(Head.class)).anyMatch(head -> head.open() != null);

    billing.rig.restart();
    billing.close(MARCH);

    assertThat(billing.rig.store.all(Head.class)).allMatch(head -> head.open() == null);
    assertThat(billing.credits("acme", 3)).isEqualTo("5");
  }

  @Test
  void recordsOfAStreamThatHasLeftTheTopologyAreNotDroppedUnasked() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 5, 3));
    billing.rig.deploy(topology -> countAll(topology, "renamed"));

    assertStops(() -> billing.rebuild("all"), Kind.CONFLICT, "stream 'in'", "does not declare");
    assertThat(billing.rig.value("all", State.GLOBAL)).isEqualTo("1");

    billing.rig.deploy(
        topology -> {
          countAll(topology, "renamed");
          topology
              .newStream(Rig.STREAM, Decoders.json(Use.class))
              .keepHistory(Use::customer, Use::time, billing.keep);
        });
    billing.rebuild("all");
    billing.rig.deploy(topology -> countAll(topology, "renamed"));
    billing.rebuild("all");
    assertThat(billing.rig.value("all", State.GLOBAL)).isEqualTo("null");
  }

  @Test
  void aRecordCanBeCancelledWhileAChangedStateWaitsForItsRebuild() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 0, 3), use("acme", 5, 3));
    billing.credits = use -> 100 / use.tokens();
    billing.months = Windows.years(ZoneOffset.UTC);
    billing.deploy();
    assertStops(
        () -> billing.rebuild("credits"),
        Kind.CONFLICT,
        "cancel the record",
        "until a rebuild has ended");

    assertThat(billing.cancel("acme", 0).uncorrected()).containsExactly("credits", "peak");
    billing.rebuild("credits");

    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo("[[\"20 false\"]]");
  }

  private static void countAll(Topology topology, String stream) {
    topology
        .newStream(stream, Decoders.json(Use.class))
        .keepHistory(Use::customer, Use::time, Duration.ofDays(400))
        .persistentAggregate("all", Aggregators.count());
  }
}
