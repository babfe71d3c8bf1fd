package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.FEBRUARY;
import static dev.tine.internal.operate.Billing.MARCH;
import static dev.tine.internal.operate.Billing.use;
import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.State;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Orders;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

class CloseTest {
  @ParameterizedTest
  @EnumSource
  void aRecordForAClosedWindowBecomesADeadLetterAndReachesNoState(Place place) {
    Billing billing = new Billing(place);
    billing.rig.send(use("acme", 5, 2));

    billing.close(MARCH);
    billing.rig.send(use("acme", 100, 2), use("acme", 1, 3));

    assertThat(List.of(billing.credits("acme", 2), billing.credits("acme", 3)))
        .containsExactly("5", "1");
    assertThat(billing.rig.value("peak", "acme")).isEqualTo("5");
    assertThat(billing.rig.deadLetters())
        .singleElement()
        .asString()
        .contains("2026-02", "is final");
    assertThat(billing.events("acme")).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.EXCLUDE, names = "CACHE")
  void aLateRecordGoesToTheFirstOpenWindowAlsoInARebuild(Place place) {
    Billing billing = new Billing(place, State::carryLate);
    billing.rig.send(use("acme", 1, 1));
    billing.close(FEBRUARY);
    billing.rig.send(use("acme", 10, 1));
    billing.close(MARCH);
    billing.rig.send(use("acme", 100, 1));
    String months = "[[\"1 true\"],[\"10 true\"],[\"100 false\"]]";

    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo(months);
    billing.rebuild("credits");
    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo(months);
    assertThat(Rig.pages(cursor -> billing.rig.queries.export("credits", cursor)))
        .map(row -> row.has("final"))
        .containsExactlyInAnyOrder(true, true, false);
  }

  @Test
  void aWindowThatSpansTheTimeStaysOpen() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.close(MARCH.minusMillis(1));

    billing.rig.send(use("acme", 5, 2));

    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo("[[\"5 false\"]]");
  }

  @Test
  void itNeverGoesBackAndNeverAheadOfTheClock() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.close(MARCH);

    assertThat(billing.close(FEBRUARY).notes())
        .singleElement()
        .asString()
        .contains("closed already");
    assertStops(() -> billing.close(Rig.START.plusSeconds(1)), Kind.BAD_REQUEST, "future");
    assertThat(Rig.json(billing.rig.queries.status()).get("closedBefore").asText())
        .isEqualTo(MARCH.toString());
  }

  @Test
  void itWarnsOfDeadLettersAndOfShardsThatAreBehind() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.rig.send(use("acme", 5, 2), "broken");
    billing.rig.now += Duration.ofDays(30).toMillis();

    assertThat(billing.close(Instant.parse("2026-04-01T00:00:00Z")).notes())
        .satisfiesExactly(
            note -> assertThat(note).contains("Dead letters are pending: 1"),
            note -> assertThat(note).contains("shard", "behind"));
  }

  @Test
  void itNeedsNoHistoryAndUntilThenTheTablesStayAtFormatOne() {
    Billing billing = new Billing(Place.PER_KEY);
    billing.keep = null;
    billing.deploy();
    billing.rig.send(use("acme", 5, 2));
    assertThat(billing.manifest().format()).isEqualTo(1);
    assertThat(billing.rig.store.all(Cell.class)).as("one cell for each state").hasSize(4);

    billing.close(MARCH);
    billing.rig.send(use("acme", 1, 2));

    assertThat(billing.manifest().format()).isEqualTo(2);
    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo("[[\"5 true\"]]");
  }

  @Test
  void entriesOnCloseAreRefusedWhereKeysCannotBeListed() {
    Billing billing = new Billing(Place.CACHE, state -> state.emitOnClose("invoice"));

    assertStops(() -> billing.close(MARCH), Kind.BAD_REQUEST, "memcached", "cannot list keys");
    assertThat(billing.manifest().orders().closedBefore()).isEqualTo(Orders.OPEN);
  }
}
