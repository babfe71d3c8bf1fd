package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.MARCH;
import static dev.tine.internal.operate.Billing.use;
import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.State;
import dev.tine.Windows;
import dev.tine.internal.Limits;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.internal.operate.Billing.Use;
import dev.tine.internal.store.Cell;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CancelTest {
  @ParameterizedTest
  @EnumSource
  void sumsAndCountsAreCorrectedOnceAndAMaximumByItsRebuild(Place place) {
    Billing billing = new Billing(place);
    billing.rig.send(use("acme", 5, 3), use("acme", 900, 3));

    assertThat(billing.cancel("acme", 900)).isEqualTo(new Cancelled(false, List.of("peak")));
    assertThat(billing.cancel("acme", 900)).isEqualTo(new Cancelled(true, List.of("peak")));

    assertThat(billing.credits("acme", 3)).isEqualTo("5");
    assertThat(billing.rig.value("all", State.GLOBAL)).isEqualTo("1");
    assertThat(billing.rig.value("peak", "acme")).isEqualTo("900");
    assertThat(billing.events("acme"))
        .map(event -> event.get("cancelled").asBoolean())
        .containsExactly(false, true);
    List.of("peak", "credits").forEach(billing::rebuild);
    assertThat(billing.rig.value("peak", "acme")).isEqualTo("5");
    assertThat(billing.credits("acme", 3)).isEqualTo("5");
  }

  @Test
  void whatOtherCodeHasAddedIsNotGuessedAt() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 5, 3), use("acme", 7, 3), use("acme", 900, 3));
    billing.deploy(3);

    assertThat(billing.cancel("acme", 900).uncorrected()).containsExactly("credits", "peak");
    assertThat(billing.credits("acme", 3)).isEqualTo("912");

    billing.rebuild("credits");
    assertThat(billing.cancel("acme", 7).uncorrected()).containsExactly("peak");
    assertThat(billing.credits("acme", 3)).isEqualTo("15");
  }

  @Test
  void aStateThatNeverHadTheRecordIsLeftAlone() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 900, 3));
    billing.more =
        uses ->
            uses.persistentAggregate(
                "tokens", Aggregators.decimalSum(use -> BigDecimal.valueOf(use.tokens(), 1)));
    billing.deploy();
    billing.rig.send(use("acme", 5, 3), use("acme", 12, 3));

    billing.cancel("acme", 900);
    billing.cancel("acme", 12);

    assertThat(billing.rig.value("tokens", State.GLOBAL)).isEqualTo("\"0.5\"");
  }

  @Test
  void inAClosedWindowItIsRefusedWhole() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 5, 2));
    billing.close(MARCH);

    assertStops(() -> billing.cancel("acme", 5), Kind.CONFLICT, "nothing has changed", "2026-02");

    assertThat(billing.rig.value("all", State.GLOBAL)).isEqualTo("1");
    assertThat(billing.events("acme").get(0).get("cancelled").asBoolean()).isFalse();
  }

  @Test
  void aStateThatCarriesLateRecordsIsCreditedInTheFirstOpenWindow() {
    Billing billing = new Billing(Place.PER_KEY, State::carryLate);
    billing.rig.send(use("acme", 5, 2), use("acme", 20, 3));
    billing.close(MARCH);

    billing.cancel("acme", 5);

    String months = "[[\"5 true\"],[\"15 false\"]]";
    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo(months);
    billing.rebuild("credits");
    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo(months);
  }

  @Test
  void aRefThatNamesNoRecordWritesNothing() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 5, 3));
    String ref = billing.events("acme").get(0).get("ref").asText();
    billing.rig.store.written.clear();

    for (String wrong : List.of(ref + "9", "0".repeat(24) + ref.substring(24))) {
      assertStops(
          () -> billing.operations().cancel(wrong, billing.rig.deadline()),
          Kind.NOT_FOUND,
          wrong.equals(ref + "9") ? "-9" : wrong);
    }
    assertStops(
        () -> billing.operations().cancel("acme", billing.rig.deadline()),
        Kind.BAD_REQUEST,
        "tine events");
    assertThat(billing.rig.store.written).noneMatch(Cell.class::isInstance);
  }

  @Test
  void aStoredStateThatTheStreamNoLongerFeedsIsNamed() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.more = uses -> uses.persistentAggregate("tokens", Aggregators.sum(Use::tokens));
    billing.deploy();
    billing.rig.send(use("acme", 5, 3));
    billing.more = uses -> {};
    billing.deploy();

    assertThat(billing.cancel("acme", 5).uncorrected()).containsExactly("peak", "tokens");
  }

  @Test
  void aWindowThatHasBeenForgottenDoesNotStandInTheWay() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.more =
        uses ->
            uses.groupBy(Use::customer)
                .window(Windows.days(ZoneOffset.UTC).retention(Duration.ofDays(7)), Use::time)
                .persistentAggregate("chart", Aggregators.count());
    billing.deploy();
    billing.rig.send(use("acme", 5, 3), use("acme", 7, 3));
    billing.rig.now += Duration.ofDays(5).toMillis();

    assertThat(billing.cancel("acme", 5).uncorrected()).containsExactly("peak");

    assertThat(billing.credits("acme", 3)).isEqualTo("7");
    assertThat(billing.rig.value("chart", "[\"acme\",\"2026-03-10\"]")).isEqualTo("null");
  }

  @Test
  void thePrintsOfManyStatesLeaveAChunkWithinACell() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.more =
        uses ->
            IntStream.range(0, 120)
                .forEach(n -> uses.persistentAggregate("sum" + n, Aggregators.sum(Use::tokens)));
    billing.deploy();

    billing.rig.send(IntStream.range(0, 800).mapToObj(n -> use("a", n, 3)).toArray(String[]::new));

    assertThat(
            billing.rig.store.all(Cell.class).stream()
                .mapToInt(Cell::valueBytes)
                .max()
                .orElseThrow())
        .isLessThan(Limits.VALUE_BYTES);
    assertThat(billing.cancel("a", 799).uncorrected()).containsExactly("peak");
  }
}
