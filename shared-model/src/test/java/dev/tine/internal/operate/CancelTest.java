package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.MARCH;
import static dev.tine.internal.operate.Billing.use;
import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.Codecs;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Windows;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.internal.operate.Billing.Use;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CancelTest {
  record Totals(long in, long out) {}

  record Meter(Totals tokens, long calls) {}

  @ParameterizedTest
  @EnumSource
  void itTakesARecordOutOfEveryStateAtOnceAndOnlyOnce(Place place) {
    Billing billing = new Billing(place);
    billing.rig.send(use("acme", 5, 3), use("acme", 900, 3));

    assertThat(billing.cancel("acme", 900)).isEqualTo(new Cancelled(false, List.of()));
    assertThat(billing.cancel("acme", 900)).isEqualTo(new Cancelled(true, List.of()));

    assertThat(figures(billing)).containsExactly("5", "5", "1");
    assertThat(billing.events("acme"))
        .map(event -> event.get("cancelled").asBoolean())
        .containsExactly(false, true);
    List.of("peak", "credits", "all").forEach(billing::rebuild);
    assertThat(figures(billing)).containsExactly("5", "5", "1");
  }

  @Test
  void whatOtherCodeHasAddedIsNotGuessedAt() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 5, 3), use("acme", 7, 3), use("acme", 900, 3));
    billing.deploy(3);

    assertStops(
        () -> billing.cancel("acme", 900),
        Kind.CONFLICT,
        "nothing has changed",
        "'credits'",
        "--force");
    assertThat(figures(billing)).containsExactly("912", "900", "3");

    assertThat(billing.cancelByForce("acme", 900).uncorrected()).containsExactly("credits");
    assertStops(() -> billing.credits("acme", 3), Kind.CONFLICT, "incomplete");
    billing.sweep();
    assertThat(figures(billing)).containsExactly("36", "7", "2");

    billing.cancel("acme", 7);
    assertThat(figures(billing)).containsExactly("15", "5", "1");
  }

  @Test
  void aMaximumOverAllSubjectsRefusesItWholeOrIsRebuilt() {
    Billing billing = new Billing(Place.RUNS);
    billing.deploy(
        uses -> uses.persistentAggregate("top", Aggregators.max(Use::tokens, Codecs.longs())));
    billing.rig.send(use("bolt", 5, 3), use("acme", 900, 3));

    assertStops(() -> billing.cancel("acme", 900), Kind.CONFLICT, "'top'", "cannot subtract");
    assertThat(figures(billing)).containsExactly("900", "900", "2");

    billing.cancelByForce("acme", 900);
    billing.sweep();
    assertThat(billing.rig.value("top", State.GLOBAL)).isEqualTo("5");
  }

  @Test
  void aStateThatIsAddedLaterGetsNoCancelledRecord() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 900, 3));
    billing.deploy(
        uses ->
            uses.persistentAggregate(
                "tokens", Aggregators.decimalSum(use -> BigDecimal.valueOf(use.tokens(), 1))));
    billing.rig.send(use("acme", 5, 3), use("acme", 12, 3));

    billing.cancel("acme", 900);
    billing.sweep();
    billing.cancel("acme", 12);

    assertThat(billing.rig.value("tokens", State.GLOBAL)).isEqualTo("\"0.5\"");
  }

  @Test
  void inAFrozenWindowItIsRefusedWhole() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 5, 2));
    billing.close(MARCH);

    assertStops(() -> billing.cancel("acme", 5), Kind.CONFLICT, "nothing has changed", "2026-02");

    assertThat(billing.rig.value("all", State.GLOBAL)).isEqualTo("1");
    assertThat(billing.events("acme").get(0).get("cancelled").asBoolean()).isFalse();
  }

  @Test
  void afterACloseTheRecordsOwnWindowShrinksAndNoOther() {
    Billing billing = new Billing(Place.RUNS, State::acceptLate);
    billing.rig.send(use("acme", 1_678, 2), use("acme", 2, 2), use("acme", 20, 3));
    billing.close(MARCH);

    billing.cancel("acme", 1_678);

    String months = "[[\"2 false\"],[\"20 false\"]]";
    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo(months);
    billing.rebuild("credits");
    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo(months);
  }

  @Test
  void afterACloseAChainOfSumsIsCreditedFieldByField() {
    Billing billing = new Billing(Place.RUNS, State::acceptLate);
    billing.deploy(
        uses ->
            uses.groupBy(Use::customer)
                .window(billing.months, Use::time)
                .persistentAggregate(
                    "meter",
                    Aggregators.chain(
                        Aggregators.chain(
                            Aggregators.sum(Use::tokens),
                            Aggregators.<Use>sum(use -> 2 * use.tokens()),
                            Totals::new),
                        Aggregators.<Use>count(),
                        Meter::new))
                .bySubject()
                .acceptLate()
                .emitOnClose("invoice"));
    billing.rig.send(use("acme", 5, 2), use("acme", 100, 2));
    billing.close(MARCH);

    billing.cancel("acme", 100);
    billing.rebuild("meter");
    billing.close(MARCH);

    assertThat(billing.values())
        .containsExactly(
            "{\"tokens\":{\"in\":105,\"out\":210},\"calls\":2}",
            "{\"tokens\":{\"in\":-100,\"out\":-200},\"calls\":-1}");
  }

  @Test
  void aRefThatNamesNoRecordWritesNothing() {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 5, 3));
    String ref = billing.ref("acme", 5);
    billing.rig.store.written.clear();

    for (String wrong :
        List.of(
            ref + "9", ref.substring(0, ref.length() - 1), "0".repeat(24) + ref.substring(24))) {
      assertStops(
          () -> billing.operations().cancel(wrong, false, billing.rig.deadline()),
          Kind.NOT_FOUND,
          wrong);
    }
    assertStops(
        () -> billing.operations().cancel("acme", false, billing.rig.deadline()),
        Kind.BAD_REQUEST,
        "tine events");
    assertThat(billing.rig.store.written).isEmpty();
  }

  @Test
  void aStateThatIsLeftOutMeanwhileComesBackWithoutTheRecord() {
    Billing billing = new Billing(Place.RUNS);
    Consumer<Stream<Use>> tokens =
        uses -> uses.persistentAggregate("tokens", Aggregators.sum(Use::tokens));
    billing.deploy(tokens);
    billing.rig.send(use("acme", 5, 3), use("acme", 7, 3));
    billing.deploy(uses -> {});

    billing.cancel("acme", 5);
    billing.deploy(tokens);
    billing.sweep();

    assertThat(billing.rig.value("tokens", State.GLOBAL)).isEqualTo("7");
  }

  @Test
  void aWindowThatHasBeenForgottenDoesNotStandInTheWay() {
    Billing billing = new Billing(Place.RUNS);
    billing.deploy(
        uses ->
            uses.groupBy(Use::customer)
                .window(Windows.days(ZoneOffset.UTC).retention(Duration.ofDays(7)), Use::time)
                .persistentAggregate("chart", Aggregators.count()));
    billing.rig.send(use("acme", 5, 3), use("acme", 7, 3));
    billing.rig.now += Duration.ofDays(5).toMillis();

    billing.cancel("acme", 5);

    assertThat(billing.credits("acme", 3)).isEqualTo("7");
    assertThat(billing.rig.value("chart", "[\"acme\",\"2026-03-10\"]")).isEqualTo("null");
  }

  @ParameterizedTest
  @EnumSource(names = {"REPLAYING", "COPYING", "COMPARING", "CLEARING"})
  void inAnyPhaseOfARebuildItCountsOnce(Operation.Phase phase) {
    Billing billing = new Billing(Place.RUNS);
    billing.rig.send(use("acme", 5, 3), use("acme", 900, 3));
    for (String state : List.of("credits", "peak")) {
      billing.dieIn(phase, () -> billing.rebuild(state));
      billing.rig.send(use("acme", 1_000 + state.length(), 3));

      billing.cancel("acme", 900);
      billing.cancel("acme", 1_000 + state.length());
      billing.sweep();

      assertThat(figures(billing)).containsExactly("5", "5", "1");
    }
  }

  private static List<String> figures(Billing billing) {
    return List.of(
        billing.credits("acme", 3),
        billing.rig.value("peak", "acme"),
        billing.rig.value("all", State.GLOBAL));
  }
}
