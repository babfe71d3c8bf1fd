package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.DRY_RUN;
import static dev.tine.internal.operate.Billing.MARCH;
import static dev.tine.internal.operate.Billing.REOPEN;
import static dev.tine.internal.operate.Billing.use;
import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Windows;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.internal.operate.Billing.Use;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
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
    assertThat(billing.catalog().state("credits").all()).hasSize(1);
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
            .rebuild("credits", DRY_RUN, OptionalLong.empty(), billing.rig.deadline());

    assertThat(progress.isDone()).isTrue();
    assertThat(progress.differences())
        .containsExactly(new Progress.Difference("[\"acme\",\"2026-03\"]", "5", "15"));
    assertThat(billing.credits("acme", 3)).isEqualTo("5");
  }

  @ParameterizedTest
  @EnumSource
  void aStateMovesToAnyOtherStorageOrStore(Place from) {
    for (Place to : Place.values()) {
      Billing billing = new Billing(from);
      billing.rig.send(use("acme", 5, 3));
      billing.rig.checkpoint();
      billing.place = to;
      billing.deploy();

      List.of("credits", "peak", "models").forEach(billing::rebuild);
      billing.rig.send(use("acme", 2, 3));
      billing.rig.checkpoint();

      assertThat(billing.credits("acme", 3)).as("%s", to).isEqualTo("7");
      assertThat(billing.rig.value("peak", "acme")).isEqualTo("5");
      Generation live = billing.catalog().state("credits").live();
      assertThat(live.hasCells()).isEqualTo(to != Place.RUNS && to != Place.FILES);
      assertThat(live.store().isEmpty()).isEqualTo(billing.rig.bound.isEmpty());
    }
  }

  @Test
  void aStateStaysWhereItIsUntilItIsRebuilt() {
    Billing billing = new Billing(Place.OPAQUE);
    billing.rig.send(use("acme", 5, 3));
    billing.place = Place.FILES;
    billing.deploy();

    billing.rig.send(use("acme", 2, 3));
    billing.rig.checkpoint();

    assertThat(billing.credits("acme", 3)).isEqualTo("7");
    assertThat(billing.files.memory.names()).isEmpty();
  }

  @Test
  void aStateWithOtherWindowsStopsUntilItIsRebuilt() {
    Billing billing = new Billing(Place.RUNS);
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
  void aCacheThatIsLostDuringARebuildHoldsUpNoOperation() {
    Billing billing = new Billing(Place.CACHE);
    billing.rig.send(use("acme", 5, 3));
    billing.dieIn(Operation.Phase.COPYING, () -> billing.rebuild("credits"));
    billing.cache.flush();

    billing.close(MARCH);
    List.of("credits", "peak", "models").forEach(state -> billing.rebuild(state, REOPEN));
    billing.rig.send(use("acme", 2, 3));

    assertThat(billing.credits("acme", 3)).isEqualTo("7");
  }

  @Test
  void aNewStateIsFilledAndHasWhatCameSinceOnce() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 5, 3));
    billing.deploy(uses -> uses.persistentAggregate("tokens", Aggregators.sum(Use::tokens)));
    billing.rig.send(use("acme", 2, 3));

    assertThat(billing.rebuild("tokens").notes()).isEmpty();

    assertThat(billing.rig.value("tokens", State.GLOBAL)).isEqualTo("7");
  }

  @Test
  void aHundredStatesCanBeAddedAndRebuilt() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 5, 3), use("acme", 900, 3));
    List<String> states = Rig.words("sum", 0, 100);
    billing.deploy(
        uses ->
            states.forEach(state -> uses.persistentAggregate(state, Aggregators.sum(Use::tokens))));

    billing.sweep();
    billing.rig.send(use("acme", 2, 3));
    states.forEach(billing::rebuild);
    billing.cancel("acme", 900);

    assertThat(states).map(state -> billing.rig.value(state, State.GLOBAL)).containsOnly("7");
  }

  @Test
  void aFrozenWindowChangesOnlyIfItIsReopened() {
    Billing billing = new Billing(Place.RUNS);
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

    billing.rebuild("credits", REOPEN);
    assertThat(billing.rig.queries.drpc("months", "acme"))
        .isEqualTo("[[\"15 true\"],[\"3 false\"]]");
  }

  @Test
  void aStateWithNoWindowsIsRefusedIfTheHistoryBeganAfterItOrHasForgottenPartOfIt() {
    Billing late = new Billing(Place.RUNS);
    late.keep = null;
    late.deploy();
    late.rig.send(use("acme", 5, 3));
    assertStops(() -> late.rebuild("all"), Kind.CONFLICT, "needs keepHistory");
    late.keep = Duration.ofDays(30);
    late.deploy();
    assertStops(() -> late.rebuild("all"), Kind.CONFLICT, "while no history");

    Billing old = new Billing(Place.RUNS);
    old.rig.send(use("acme", 5, 3));
    old.rig.now += Duration.ofDays(400).toMillis();
    assertStops(() -> old.rebuild("all"), Kind.CONFLICT, "its history has all only from");
  }

  @Test
  void aWindowThatBeganBeforeTheHistoryIsLeftAsItIs() {
    Billing billing = new Billing(Place.RUNS);
    billing.keep = null;
    billing.deploy();
    billing.rig.send(use("acme", 5, 3));
    billing.keep = Duration.ofDays(400);
    billing.deploy();
    billing.rig.send(use("acme", 20, 3), use("acme", 100, 4));
    billing.deploy(3);

    billing.rebuild("credits");

    assertThat(List.of(billing.credits("acme", 3), billing.credits("acme", 4)))
        .containsExactly("25", "300");
  }

  @Test
  void aForcedCancelSaysThatAWindowWhichNoRebuildCoversKeepsTheRecord() {
    Billing billing = new Billing(Place.RUNS);
    billing.keep = null;
    billing.deploy();
    billing.rig.send(use("acme", 5, 3));
    billing.keep = Duration.ofDays(400);
    billing.deploy();
    billing.rig.send(use("acme", 20, 3));
    billing.deploy(3);

    assertStops(
        () -> billing.cancel("acme", 20), Kind.CONFLICT, "'credits'", "that state keeps it");
    assertThat(billing.cancelByForce("acme", 20).uncorrected()).contains("credits");

    assertThat(billing.credits("acme", 3)).isEqualTo("25");
  }

  @Test
  void itIsRefusedForAStateThatDependsOnOrder() {
    Billing billing = new Billing(Place.RUNS);
    billing.deploy(
        uses ->
            uses.persistentAggregate(
                "last",
                Aggregators.reducer(
                    "last", Codecs.longs(), () -> 0L, (last, use) -> use.tokens())));

    assertStops(() -> billing.rebuild("last"), Kind.CONFLICT, "order");
  }

  @Test
  void aRecordThatTheNewCodeFailsOnStopsItUntilTheRecordIsCancelled() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 0, 3), use("acme", 5, 3));
    billing.credits = use -> 100 / use.tokens();
    billing.deploy();

    assertStops(
        () -> billing.rebuild("credits"),
        Kind.CONFLICT,
        billing.ref("acme", 0),
        "by zero",
        "--force");
    assertThat(billing.credits("acme", 3)).isEqualTo("5");

    billing.cancelByForce("acme", 0);
    billing.rebuild("credits");
    assertThat(billing.credits("acme", 3)).isEqualTo("20");
  }

  @Test
  void aRecordCanBeCancelledWhileAChangedStateWaitsForItsRebuild() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 0, 3), use("acme", 5, 3));
    billing.credits = use -> 100 / use.tokens();
    billing.months = Windows.years(ZoneOffset.UTC);
    billing.deploy();
    assertStops(
        () -> billing.rebuild("credits"),
        Kind.CONFLICT,
        "cancel the record",
        "until a rebuild has ended");

    billing.cancel("acme", 0);
    billing.rebuild("credits");

    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo("[[\"20 false\"]]");
  }

  @Test
  void oneThatHasDiedCanBeAbandoned() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 5, 3));
    billing.deploy(3);
    billing.dieIn(Operation.Phase.COPYING, () -> billing.rebuild("credits"));

    Progress progress =
        billing.operations().abandon("credits", OptionalLong.empty(), billing.rig.deadline());

    assertThat(progress.isDone()).isTrue();
    assertThat(billing.credits("acme", 3)).isEqualTo("5");
    assertThat(billing.catalog().state("credits").all()).hasSize(1);
  }

  @Test
  void theCodeThatARebuildHasReplacedMayNotWrite() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 5, 3));
    Ingestor old = billing.rig.ingestor;
    billing.deploy(3);
    billing.rebuild("credits");

    assertStops(
        () -> old.ingest(Rig.STREAM, billing.rig.next(use("acme", 1, 3)), billing.rig.deadline()),
        Kind.CONFLICT,
        "A later build has rebuilt");

    assertThat(billing.credits("acme", 3)).isEqualTo("15");
  }

  @Test
  void codeThatIsRolledBackToCanRebuildWhileAnotherOperationIsLeftRunning() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 5, 3));
    Operations old = billing.operations();
    billing.deploy(3);
    billing.rebuild("credits");
    billing.dieIn(Operation.Phase.ERASING, () -> billing.erase("bolt"));

    Progress rebuilt =
        old.rebuild(
            "credits", Operation.Options.NONE, OptionalLong.empty(), billing.rig.deadline());

    assertThat(rebuilt.isDone()).isTrue();
    assertThat(billing.credits("acme", 3)).isEqualTo("5");
  }

  @Test
  void aLongOneGoesInStepsThatFitARequest() {
    Billing billing = new Billing(Place.RUNS);
    for (int batch = 0; batch < 3; batch++) {
      billing.rig.send(
          IntStream.range(0, 7_500).mapToObj(n -> use("c" + n, n, 3)).toArray(String[]::new));
    }
    billing.deploy(3);
    billing.rig.store.afterPut = put -> billing.rig.now += 1_000;
    billing.rig.timeout = Duration.ofSeconds(10);
    long before = billing.rig.now;

    billing.rebuild("credits");

    assertThat(billing.rig.now - before).isGreaterThan(billing.rig.timeout.toMillis());
    assertThat(Rig.pages(cursor -> billing.rig.queries.export("credits", cursor)))
        .hasSize(7_500)
        .allMatch(
            row ->
                row.get("value").asLong()
                    == 9 * Long.parseLong(row.get("key").get(0).asText().substring(1)));
  }

  @Test
  void aStreamIsLeftOutOfAStateOnlyByDeclaringItWithoutThatState() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 5, 3));
    billing.rig.deploy(
        topology -> {
          topology
              .newStream(Rig.STREAM, Decoders.json(Use.class))
              .keepHistory(Use::customer, Use::time, billing.keep);
          topology
              .newStream("other", Decoders.json(Use.class))
              .keepHistory(Use::customer, Use::time, billing.keep)
              .persistentAggregate("all", Aggregators.count());
        });
    assertThat(billing.rig.value("all", State.GLOBAL)).isEqualTo("1");

    billing.rebuild("all");

    assertThat(billing.rig.value("all", State.GLOBAL)).isEqualTo("null");
  }
}
