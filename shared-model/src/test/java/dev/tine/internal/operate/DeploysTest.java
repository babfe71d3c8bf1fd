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

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.Windows;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.internal.operate.Billing.Use;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No deploy makes an invoice wrong with no warning. */
class DeploysTest {
  private final Billing billing = new Billing(Place.RUNS, State::acceptLate);

  private static Consumer<Stream<Use>> meter(String name) {
    return uses ->
        uses.groupBy(Use::customer)
            .window(Windows.months(ZoneOffset.UTC), Use::time)
            .persistentAggregate(name, Aggregators.sum(Use::tokens))
            .bySubject()
            .acceptLate()
            .emitOnClose("invoice");
  }

  @Test
  void aMeterThatIsAddedFillsItselfAndIsBilled() {
    billing.rig.send(use("acme", 5, 1), use("acme", 100, 2));
    billing.close(FEBRUARY);
    billing.deploy(meter("meter"));
    billing.rig.send(use("acme", 20, 2));

    assertThat(billing.rig.status().get("incomplete"))
        .map(JsonNode::asText)
        .containsExactly("meter");
    assertStops(() -> billing.close(MARCH), Kind.CONFLICT, "Nothing was closed", "incomplete");
    billing.sweep();
    billing.close(MARCH);

    assertThat(billing.values()).containsExactly("5", "120");
  }

  @Test
  void aRenamedStateIsFilledAndBillsNothingTwice() {
    billing.deploy(meter("meter"));
    billing.rig.send(use("acme", 9, 1), use("acme", 100, 2), use("bolt", 50, 2));
    billing.close(FEBRUARY);
    billing.deploy(meter("renamed"));
    billing.rig.send(use("acme", 5, 2));

    billing.sweep();
    billing.close(MARCH);

    assertThat(billing.values()).containsExactly("9", "105", "50");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRenamedStateThatNoHistoryFillsWholeIsRefused(boolean shortHistory) {
    billing.keep = shortHistory ? Duration.ofDays(10) : null;
    billing.deploy(meter("meter"));
    billing.rig.send(use("acme", 9, 1), use("acme", 100, 2));
    billing.close(FEBRUARY);
    billing.waitUntil(MAY);
    billing.deploy(meter("renamed"));

    assertStops(() -> billing.rig.send(use("acme", 5, 2)), Kind.CONFLICT, "renamedFrom(\"meter\")");
    assertStops(() -> billing.close(MARCH), Kind.CONFLICT, "renamedFrom(\"meter\")");

    assertThat(billing.values()).containsExactly("9");
  }

  @Test
  void aMeterThatIsAddedToAPeriodWhoseStartTheHistoryLacksRefusesTheClose() {
    billing.keep = Duration.ofDays(10);
    billing.deploy();
    billing.rig.send(use("acme", 100, 3));
    billing.waitUntil(APRIL.minus(Duration.ofDays(1)));
    billing.deploy(meter("meter"));
    billing.sweep();
    billing.rig.send(use("acme", 5, 3));
    billing.waitUntil(APRIL);

    assertStops(() -> billing.close(APRIL), Kind.CONFLICT, "'meter' has missed records");

    assertThat(billing.values()).isEmpty();
  }

  @Test
  void twoRatesInAPeriodWhoseStartTheHistoryLacksRefuseTheClose() {
    Billing invoiced = new Billing(Place.RUNS, Billing::invoiced);
    invoiced.keep = Duration.ofDays(10);
    invoiced.deploy();
    invoiced.rig.send(use("acme", 1, 3));
    invoiced.waitUntil(APRIL.minus(Duration.ofDays(1)));
    invoiced.deploy(100);
    invoiced.rig.send(use("acme", 1, 3));
    invoiced.waitUntil(APRIL);

    assertStops(() -> invoiced.close(APRIL), Kind.CONFLICT, "Several builds", "2026-03", "--force");
    invoiced.close(APRIL, FORCE);

    assertThat(invoiced.values()).containsExactly("101");
  }

  @Test
  void aStateThatIsPutBackCatchesUp() {
    leaveOutWhileTwentyAreSent();

    assertStops(
        () -> billing.rig.value("meter", "[\"acme\",\"2026-02\"]"), Kind.CONFLICT, "incomplete");
    billing.sweep();
    billing.close(MARCH);

    assertThat(billing.values()).containsExactly("123");
  }

  @Test
  void withAHistoryThatLacksTheStartOfAPeriodItRefusesCloseUntilOneIsForced() {
    billing.keep = Duration.ofDays(10);
    leaveOutWhileTwentyAreSent();
    billing.waitUntil(MAY);
    billing.sweep();

    assertStops(() -> billing.close(MARCH), Kind.CONFLICT, "'meter' has missed records");
    assertThat(billing.values()).isEmpty();
    billing.close(MARCH, FORCE);
    billing.close(MARCH);
  }

  @Test
  void withNoHistoryABilledStateCannotBeLeftOut() {
    billing.keep = null;

    assertStops(this::leaveOutWhileTwentyAreSent, Kind.CONFLICT, "lacks the billed state 'meter'");
    billing.deploy(meter("meter"));
    billing.rig.send(use("acme", 20, 2), use("acme", 3, 2));
    billing.close(MARCH);

    assertThat(billing.values()).containsExactly("123");
  }

  @ParameterizedTest
  @EnumSource(names = {"RUNS", "OPAQUE"})
  void whileAStateIsLeftOutACloseIsRefusedAndAnEraseReachesIt(Place place) {
    billing.place = place;
    billing.rules = Billing::invoiced;
    billing.deploy();
    billing.rig.send(use("gone-customer", 5, 1), use("acme", 7, 2));
    billing.close(FEBRUARY);
    billing.rig.deploy(topology -> countAll(topology, Rig.STREAM));

    assertStops(() -> billing.close(MARCH), Kind.CONFLICT, "lacks the entries 'invoice'");
    billing.erase("gone-customer");

    assertThat(Remains.of(billing)).doesNotContain("gone-customer");
    billing.deploy();
    billing.sweep();
    billing.close(MARCH);
    assertThat(billing.outbox()).containsExactly("invoice [\"acme\",\"2026-02\"] 7");
  }

  @Test
  void aHistoryCannotBeDroppedAndARebuildDoesNotDropARenamedStreamsRecords() {
    billing.rig.send(use("acme", 5, 3));

    billing.keep = null;
    billing.deploy();
    assertStops(() -> billing.rig.send(use("acme", 1, 3)), Kind.CONFLICT, "keepHistory");

    billing.rig.deploy(topology -> countAll(topology, "renamed"));
    assertStops(() -> billing.rebuild("all"), Kind.CONFLICT, "lacks stream 'in'");
  }

  @Test
  void aPeriodThatTwoRatesHaveWrittenIsRefusedUntilItIsRebuilt() {
    billing.rules = Billing::invoiced;
    billing.deploy(10);
    billing.rig.send(use("acme", 100, 2));
    billing.deploy(3);
    billing.rig.send(use("acme", 100, 2));

    assertStops(
        () -> billing.close(MARCH),
        Kind.CONFLICT,
        "Nothing was closed",
        billing.ref("acme", 100).substring(0, 24),
        "`tine rebuild credits`");
    assertThat(billing.rig.status().path("closedBefore").isTextual()).isFalse();
    assertThat(billing.close(MARCH, DRY_RUN).notes())
        .anyMatch(note -> note.contains("tine rebuild credits"));

    billing.rebuild("credits");
    billing.close(MARCH);
    assertThat(billing.values()).containsExactly("600");
  }

  @Test
  void aNewRateLeavesClosedPeriodsAloneAndIsCheckedInEachOpenOne() {
    billing.rules = Billing::invoiced;
    billing.deploy(10);
    billing.rig.send(use("acme", 1, 1), use("acme", 2, 3));
    billing.close(FEBRUARY);
    billing.deploy(3);
    billing.rig.send(use("acme", 100, 2));
    billing.waitUntil(APRIL);

    billing.close(MARCH);
    assertStops(() -> billing.close(APRIL), Kind.CONFLICT, billing.ref("acme", 2));
    billing.close(APRIL, FORCE);

    assertThat(billing.values()).containsExactly("10", "300", "20");
  }

  @Test
  void codeThatFailsOnACountedRecordRefusesTheClose() {
    billing.rules = Billing::invoiced;
    billing.deploy();
    billing.rig.send(use("acme", 0, 2), use("acme", 10, 2));
    billing.credits = use -> 100 / use.tokens();
    billing.deploy();

    assertStops(() -> billing.close(MARCH), Kind.CONFLICT, billing.ref("acme", 0));
  }

  @Test
  void aDeployThatCountsAsBeforeIsCheckedOnceAndPasses() {
    AtomicInteger runs = new AtomicInteger();
    billing.rules = Billing::invoiced;
    billing.deploy();
    billing.rig.send(use("acme", 5, 1), use("acme", 7, 2));
    billing.credits =
        use -> {
          runs.incrementAndGet();
          return use.tokens();
        };
    billing.deploy();

    billing.close(FEBRUARY);
    billing.close(MARCH);

    assertThat(billing.values()).containsExactly("5", "7");
    assertThat(runs).hasValue(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRecordThatAnotherBuildCountsDuringTheCheckRefusesTheClose(boolean itInvoices) {
    billing.rules = itInvoices ? Billing::invoiced : State::acceptLate;
    billing.deploy(1);
    billing.rig.send(use("acme", 0, 2));
    Ingestor other = billing.rig.ingestor;
    billing.rules = Billing::invoiced;
    billing.deploy(2);
    billing.rig.store.beforePut =
        put -> {
          if (Rig.isCommit(put.item())
              && billing
                  .rig
                  .status()
                  .at("/operation/phase")
                  .asText()
                  .equalsIgnoreCase("checking")) {
            billing.rig.store.beforePut = later -> {};
            other.ingest(Rig.STREAM, billing.rig.next(use("acme", 5, 2)), billing.rig.deadline());
          }
        };

    assertStops(() -> billing.close(MARCH), Kind.CONFLICT, "Nothing was closed", "another deploy");
    assertStops(() -> billing.close(MARCH), Kind.CONFLICT, "Nothing was closed", "tine rebuild");
    billing.rebuild("credits");
    billing.close(MARCH);

    assertThat(billing.values()).containsExactly("10");
  }

  @Test
  void theCheckAfterADeployPassesOverClosedPeriods() {
    AtomicInteger runs = new AtomicInteger();
    billing.rules = Billing::invoiced;
    billing.deploy();
    for (String customer : List.of("acme", "bolt", "core")) {
      billing.rig.ingest(billing.rig.next(Collections.nCopies(100, use(customer, 1, 1))));
      billing.rig.send(use(customer, 7, 2));
    }
    billing.close(FEBRUARY);
    billing.credits =
        use -> {
          runs.incrementAndGet();
          return use.tokens();
        };
    billing.deploy();

    billing.close(MARCH);

    assertThat(runs).hasValue(3);
  }

  @Test
  void theCheckCoversAllOfAPeriodThatTheLastCloseFellWithin() {
    billing.rules = Billing::invoiced;
    billing.deploy(10);
    billing.rig.send(use("acme", 100, 2));
    billing.close(MARCH.minus(Duration.ofDays(1)));
    billing.deploy(3);

    assertStops(() -> billing.close(MARCH), Kind.CONFLICT, "`tine rebuild credits`");
  }

  @Test
  void aDeployAfterAnInterruptedDryRunIngestsAndRebuilds() {
    billing.rig.send(use("acme", 5, 3));
    billing.dieIn(Operation.Phase.COMPARING, () -> billing.rebuild("credits", DRY_RUN));

    billing.deploy(3);
    billing.rig.send(use("acme", 1, 3));
    assertThat(billing.credits("acme", 3)).isEqualTo("8");

    billing.rebuild("credits");
    assertThat(billing.credits("acme", 3)).isEqualTo("18");
  }

  private void leaveOutWhileTwentyAreSent() {
    billing.deploy(meter("meter"));
    billing.rig.send(use("acme", 100, 2));
    billing.deploy(uses -> {});
    billing.rig.send(use("acme", 20, 2));
    billing.deploy(meter("meter"));
    billing.rig.send(use("acme", 3, 2));
  }

  private static void countAll(Topology topology, String stream) {
    topology
        .newStream(stream, Decoders.json(Use.class))
        .keepHistory(Use::customer, Use::time, Duration.ofDays(400))
        .persistentAggregate("all", Aggregators.count());
  }
}
