package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.APRIL;
import static dev.tine.internal.operate.Billing.DRY_RUN;
import static dev.tine.internal.operate.Billing.FEBRUARY;
import static dev.tine.internal.operate.Billing.FORCE;
import static dev.tine.internal.operate.Billing.MARCH;
import static dev.tine.internal.operate.Billing.MAY;
import static dev.tine.internal.operate.Billing.use;
import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Aggregators;
import dev.tine.State;
import dev.tine.Windows;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.catalog.Catalog;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Replays;
import dev.tine.internal.json.Json;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.internal.operate.Billing.Use;
import dev.tine.internal.runs.Span;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

class CloseTest {
  private static final Operation.Options UNATTENDED =
      new Operation.Options(false, false, false, false, true);

  @ParameterizedTest
  @EnumSource
  void aRecordForAFrozenWindowBecomesADeadLetterAndReachesNoState(Place place) {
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

  @Test
  void aLateRecordCountsInItsOwnWindowAndIsMarked() {
    Billing billing = new Billing(Place.RUNS, State::acceptLate);
    billing.rig.send(use("acme", 1, 1));
    billing.close(FEBRUARY);

    billing.rig.send(use("acme", 10, 1), use("acme", 100, 2));

    assertThat(billing.rig.queries.drpc("months", "acme"))
        .isEqualTo("[[\"11 false\"],[\"100 false\"]]");
    assertThat(billing.events("acme"))
        .filteredOn(event -> event.get("late").asBoolean())
        .map(event -> event.get("record").asText())
        .containsExactly(use("acme", 10, 1));
    assertThat(Rig.pages(cursor -> billing.rig.queries.export("credits", cursor)))
        .map(row -> row.has("closed") + " " + row.has("final"))
        .containsExactly("true false", "false false");
  }

  @Test
  void aWindowThatSpansTheTimeStaysOpen() {
    Billing billing = new Billing(Place.RUNS);
    billing.close(MARCH.minusMillis(1));

    billing.rig.send(use("acme", 5, 2));

    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo("[[\"5 false\"]]");
  }

  @Test
  void itNeverGoesBackAndNeverAheadOfTheClock() {
    Billing billing = new Billing(Place.RUNS);
    billing.close(MARCH);

    assertThat(billing.close(FEBRUARY).notes())
        .singleElement()
        .asString()
        .contains("closed already");
    assertStops(() -> billing.close(Rig.START.plusSeconds(1)), Kind.BAD_REQUEST, "future");
    assertThat(billing.rig.status().get("closedBefore").asText()).isEqualTo(MARCH.toString());
  }

  @Test
  void aPendingDeadLetterRefusesItUnlessItIsForced() {
    Billing billing = new Billing(Place.RUNS, Billing::invoiced);
    billing.rig.send(use("acme", 5, 2), "broken");
    billing.waitUntil(MAY);
    Catalog before = billing.catalog();

    assertStops(
        () -> billing.close(APRIL),
        Kind.CONFLICT,
        "Nothing was closed",
        "Dead letters are pending: 1",
        "--force");
    assertThat(billing.catalog()).isEqualTo(before);
    assertThat(billing.outbox()).isEmpty();

    assertThat(billing.close(APRIL, FORCE).notes())
        .singleElement()
        .asString()
        .contains("Dead letters are pending: 1");
    assertThat(billing.values()).containsExactly("5");
  }

  @Test
  void anUnattendedOneLeavesOutOnlyTheSubjectsThatHaveADeadLetter() {
    Billing billing = new Billing(Place.RUNS, Billing::invoiced);
    billing.credits = use -> use.tokens() / (use.tokens() == 13 ? 0 : 1);
    billing.deploy();
    billing.rig.send(use("acme", 5, 2), use("bolt", 7, 2), use("bolt", 13, 2));

    assertThat(billing.close(MARCH, new Operation.Options(true, false, false, false, true)).notes())
        .contains("The entries of subjects who have dead letters are left out.");
    assertThat(billing.close(MARCH, UNATTENDED).notes())
        .singleElement()
        .asString()
        .contains("dead letters: 1");
    assertThat(billing.values()).containsExactly("5");

    billing.deploy(1);
    new Replays(billing.rig.ingestor).replay(billing.rig.deadLetterIds(), billing.rig.deadline());
    billing.close(MARCH, UNATTENDED);
    assertThat(billing.values()).containsExactly("5", "20");
  }

  @Test
  void anUnattendedOneIsRefusedIfADeadLetterMayBeAnyonesOrCouldNeverCount() {
    Billing billing = new Billing(Place.RUNS, Billing::invoiced);
    billing.rig.send(use("acme", 5, 2), "broken");
    assertStops(() -> billing.close(MARCH, UNATTENDED), Kind.CONFLICT, "Nothing tells whom");

    billing.rules = state -> state.emitOnClose("invoice");
    billing.deploy();
    assertStops(() -> billing.close(MARCH, UNATTENDED), Kind.CONFLICT, "acceptLate");
  }

  @Test
  void oneThatTheSweepHasFinishedTellsTheNextRunWhatWasIssued() {
    Billing billing = new Billing(Place.RUNS, Billing::invoiced);
    billing.rig.send(use("acme", 5, 2), use("bolt", 7, 2));
    billing.dieIn(Operation.Phase.ISSUING, () -> billing.close(MARCH));
    billing.sweep();
    billing.close(MARCH, DRY_RUN);

    assertThat(billing.close(MARCH).counts()).isEqualTo(new Operation.Counts(0, 0, 2));
  }

  @Test
  void aHeldSourceRefusesIt() {
    Billing billing = new Billing(Place.RUNS, Billing::invoiced);
    List<String> broken = IntStream.range(0, 20).mapToObj(n -> "broken").toList();
    assertStops(() -> billing.rig.ingest(billing.rig.next(broken)), Kind.UNPROCESSABLE, "held");

    assertStops(() -> billing.close(MARCH), Kind.CONFLICT, "Nothing was closed", "shard is held");
  }

  @Test
  void aDryRunListsWhatItWouldIssueAndClosesNothing() {
    Billing billing = new Billing(Place.RUNS, Billing::invoiced);
    billing.rig.send(use("acme", 5, 1), use("bolt", 7, 1));
    billing.close(FEBRUARY);
    billing.rig.send(use("acme", 1, 1), use("acme", 20, 2));
    Catalog before = billing.catalog();

    Progress progress =
        billing.operations().close(MARCH, DRY_RUN, OptionalLong.empty(), billing.rig.deadline());

    assertThat(progress.differences())
        .containsExactly(
            new Progress.Difference("[\"acme\",\"2026-01\"]", "5", "6"),
            new Progress.Difference("[\"acme\",\"2026-02\"]", "null", "20"));
    assertThat(billing.catalog()).isEqualTo(before);
    assertThat(billing.values()).containsExactly("5", "7");
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.EXCLUDE, names = "CACHE")
  void aKeyThatHasOverflowedIsNamedAndTheRestAreInvoiced(Place place) {
    Billing billing = new Billing(place, Billing::invoiced);
    billing.rig.send(use("acme", 5, 2), use("bolt", Long.MAX_VALUE, 2), use("core", 7, 2));
    billing.rig.send(use("bolt", 10, 2));
    billing.rig.checkpoint();

    assertStops(() -> billing.close(MARCH), Kind.CONFLICT, "[\"bolt\",\"2026-02\"]", "cancel");
    assertThat(billing.values()).containsExactly("5", "7");
    assertThat(billing.rig.sent).hasSize(2);

    billing.cancel("bolt", Long.MAX_VALUE);
    billing.close(MARCH);
    assertThat(billing.values()).containsExactly("5", "10", "7");
  }

  @ParameterizedTest
  @EnumSource(names = {"RUNS", "OPAQUE"})
  void aWindowWhoseRetentionPassesBeforeItsCloseIsInvoicedOnce(Place place) {
    Billing billing = new Billing(place, Billing::invoiced);
    billing.months = billing.months.retention(Duration.ofDays(20));
    billing.keep = Duration.ofDays(100);
    billing.deploy();
    billing.rig.send(use("acme", 5, 3));
    billing.rig.checkpoint();
    billing.rig.now += Duration.ofDays(300).toMillis();
    billing.rig.checkpoint();
    billing.sweep();
    billing.rebuild("credits");
    assertThat(billing.credits("acme", 3)).isEqualTo("null");

    billing.close(APRIL);
    billing.rebuild("credits");
    billing.close(MAY);

    assertThat(billing.values()).containsExactly("5");
  }

  @ParameterizedTest
  @EnumSource(names = {"RUNS", "OPAQUE"})
  void aLateRecordIsInvoicedAlthoughItsWindowExpiresBeforeTheNextClose(Place place) {
    Billing billing = new Billing(place, Billing::invoiced, Rig.TINY);
    billing.months = billing.months.retention(Duration.ofDays(20));
    billing.deploy();
    billing.rig.send(use("acme", 5, 2));
    billing.close(MARCH);
    billing.rig.send(use("acme", 2, 2));

    for (int close = 0; close < 3; close++) {
      billing.rig.now += Duration.ofDays(100).toMillis();
      billing.rig.checkpoint();
      billing.close(MAY);
    }

    assertThat(billing.rig.sent)
        .map(entry -> Rig.json(entry).get("value").asLong())
        .containsExactly(5L, 2L);
    boolean forgotten =
        billing
            .rig
            .database()
            .read(view -> view.snapshot().scan(Span.of(Own.ISSUED, "")).next() == null);
    assertThat(forgotten).isTrue();
  }

  @Test
  void itNeedsNoHistory() {
    Billing billing = new Billing(Place.RUNS, state -> state.emitOnClose("invoice"));
    billing.keep = null;
    billing.deploy();
    billing.rig.send(use("acme", 5, 2));

    billing.close(MARCH);
    billing.rig.send(use("acme", 1, 2));

    assertThat(billing.rig.queries.drpc("months", "acme")).isEqualTo("[[\"5 true\"]]");
    assertThat(billing.values()).containsExactly("5");
  }

  @Test
  void entriesOnCloseAreRefusedWhereKeysCannotBeListed() {
    Billing billing = new Billing(Place.CACHE, state -> state.emitOnClose("invoice"));

    assertStops(() -> billing.close(MARCH), Kind.BAD_REQUEST, "memcached", "cannot list keys");

    assertThat(billing.rig.status().path("closedBefore").isTextual()).isFalse();
  }

  @Test
  void recordsThatHaveWaitedInTheirSourceAreNotLate() {
    Billing billing = new Billing(Place.RUNS);
    billing.deploy(
        uses ->
            uses.groupBy(Use::customer)
                .window(
                    Windows.tumbling(Duration.ofMinutes(1)).allowedLateness(Duration.ofHours(1)),
                    Use::time)
                .persistentAggregate("minutes", Aggregators.count()));
    String punctual = Json.write(new Use("acme", "large", 1, Rig.START));
    List<Message> waiting =
        billing.rig.next(IntStream.range(0, 500).mapToObj(n -> punctual).toList());
    billing.rig.now += Duration.ofHours(2).toMillis();

    assertThat(billing.rig.ingest(waiting).deadLetters()).isZero();

    assertThat(billing.credits("acme", 3)).isEqualTo("500");
  }
}
