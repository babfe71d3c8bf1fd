package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.FEBRUARY;
import static dev.tine.internal.operate.Billing.MARCH;
import static dev.tine.internal.operate.Billing.use;
import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Aggregators;
import dev.tine.Decoders;
import dev.tine.Source;
import dev.tine.State;
import dev.tine.Stream;
import dev.tine.Topology;
import dev.tine.Windowed;
import dev.tine.Windows;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Replays;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.internal.operate.Billing.Use;
import dev.tine.rig.Rig;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stream or a state keeps its data under a new name, or the deploy is refused. */
class RenamesTest {
  private static final Duration YEAR = Duration.ofDays(365);

  private final Billing billing = new Billing(Place.RUNS);
  private final Rig rig = billing.rig;

  private static State<Windowed<String>, Long> meter(Stream<Use> uses, String name) {
    return uses.groupBy(Use::customer)
        .window(Windows.months(ZoneOffset.UTC), Use::time)
        .persistentAggregate(name, Aggregators.sum(Use::tokens))
        .bySubject()
        .acceptLate()
        .emitOnClose("invoice");
  }

  private static Source<Use> stream(Topology topology, String name) {
    return topology.newStream(name, Decoders.json(Use.class));
  }

  private static Source<Use> kept(Source<Use> uses) {
    return uses.keepHistory(Use::customer, Use::time, YEAR).dedupeBy(Use::toString, YEAR);
  }

  private void send(String stream, String... records) {
    assertThat(rig.ingestor.ingest(stream, rig.next(records), rig.deadline()).stopped()).isNull();
  }

  private void assertRefused(String... phrases) {
    assertStops(() -> rig.ingestor.check(rig.deadline()), Kind.CONFLICT, phrases);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRenamedStateKeepsItsValuesAndWhatWasIssued(boolean history) {
    billing.keep = history ? YEAR : null;
    billing.deploy(uses -> meter(uses, "meter"));
    rig.send(use("acme", 9, 1), use("acme", 100, 2), use("bolt", 50, 2));
    billing.close(FEBRUARY);
    rig.checkpoint();

    billing.deploy(uses -> meter(uses, "renamed").renamedFrom("meter"));

    assertThat(rig.value("renamed", "[\"acme\",\"2026-02\"]")).isEqualTo("100");
    rig.send(use("acme", 5, 2));
    billing.close(MARCH);
    assertThat(billing.values()).containsExactly("9", "105", "50");
  }

  @Test
  void theOldCodeGoesOnCountingInARenamedState() {
    billing.keep = null;
    billing.deploy(uses -> meter(uses, "meter"));
    rig.send(use("acme", 100, 2));
    Ingestor old = rig.ingestor;
    billing.deploy(uses -> meter(uses, "renamed").renamedFrom("meter"));
    rig.send(use("acme", 5, 2));

    old.ingest(Rig.STREAM, rig.next(use("acme", 20, 2)), rig.deadline());

    billing.close(MARCH);
    assertThat(billing.values()).containsExactly("125");
  }

  @Test
  void aRebuildThatARenameInterruptsLocksNothing() {
    billing.deploy(uses -> meter(uses, "meter"));
    rig.send(use("acme", 100, 2));
    billing.dieIn(Operation.Phase.COPYING, () -> billing.rebuild("meter"));

    billing.deploy(uses -> meter(uses, "renamed").renamedFrom("meter"));
    billing.rebuild("renamed");
    billing.close(MARCH);

    assertThat(billing.values()).containsExactly("100");
  }

  @Test
  void aLaterDeployMustGiveTheFirstName() {
    billing.deploy(uses -> meter(uses, "meter"));
    rig.send(use("acme", 100, 2));
    billing.deploy(uses -> meter(uses, "second").renamedFrom("meter"));
    rig.send(use("acme", 5, 2));

    billing.deploy(uses -> meter(uses, "second"));
    assertRefused("renamedFrom(\"meter\")");
    billing.deploy(uses -> meter(uses, "third").renamedFrom("second"));
    assertRefused("renamedFrom(\"meter\")");
    billing.deploy(uses -> meter(uses, "third").renamedFrom("meter"));

    billing.close(MARCH);
    assertThat(billing.values()).containsExactly("105");
  }

  @Test
  void aStateWithDataOfItsOwnCannotBeRenamedFromAnother() {
    billing.deploy(uses -> meter(uses, "meter"));
    rig.send(use("acme", 100, 2));

    billing.deploy(uses -> meter(uses, "meter").renamedFrom("earlier"));

    assertRefused("has data of its own");
  }

  @Test
  void aNameCannotBeBothDeclaredAndGone() {
    assertThatThrownBy(() -> billing.deploy(uses -> meter(uses, "meter").renamedFrom("all")))
        .hasMessageContaining("'all'");
    assertThatThrownBy(() -> rig.deploy(topology -> stream(topology.dropStream("in"), "in")))
        .hasMessageContaining("'in' is declared");
  }

  @Test
  void aRenamedStreamKeepsItsIdsAndItsHistory() {
    rig.deploy(topology -> meter(kept(stream(topology, "in")), "meter"));
    rig.send(use("acme", 100, 2), use("acme", 50, 2), use("acme", 7, 2));

    rig.deploy(
        topology -> {
          Source<Use> uses = kept(stream(topology, "usage").renamedFrom("in"));
          meter(uses, "meter");
          uses.persistentAggregate("added", Aggregators.sum(Use::tokens));
        });
    send("usage", use("acme", 100, 2), use("acme", 5, 2));
    billing.rebuild("added");
    billing.cancel("acme", 7);
    billing.close(MARCH);

    assertThat(rig.value("added", State.GLOBAL)).isEqualTo("155");
    assertThat(billing.values()).containsExactly("155");
    assertThat(billing.events("acme"))
        .map(event -> event.get("stream").asText())
        .containsOnly("usage");
  }

  @Test
  void aRenamedStreamKeepsItsIdempotencyKeysAndItsDeadLetters() {
    rig.deploy(
        topology -> meter(stream(topology, "in").filter(use -> 1 / use.tokens() >= 0), "meter"));
    List<Message> request = Rig.request("key", List.of(use("acme", 100, 2), use("bolt", 0, 2)));
    rig.ingest(request);
    rig.deploy(topology -> meter(stream(topology, "usage").renamedFrom("in"), "meter"));

    Identity.Request first = ((Identity.InRequest) request.get(0).identity()).request();
    Identity again =
        new Identity.InRequest(new Identity.Request("usage", "key", true, first.digest()), 0);
    rig.ingestor.ingest(
        "usage", List.of(new Message(again, rig.now, request.get(0).data())), rig.deadline());
    assertThat(rig.deadLetters())
        .map(letter -> letter.get("stream").asText())
        .containsExactly("usage");
    new Replays(rig.ingestor).replay(rig.deadLetterIds(), rig.deadline());
    billing.close(MARCH);

    assertThat(billing.values()).containsExactly("100", "0");
  }

  @Test
  void aStreamThatTakesAnothersPlaceIsRefusedUntilThatIsDropped() {
    rig.deploy(topology -> meter(kept(stream(topology, "in")), "meter"));
    rig.send(use("acme", 100, 2));

    rig.deploy(topology -> meter(kept(stream(topology, "usage")), "meter"));
    assertRefused("renamedFrom(\"in\")", "dropStream(\"in\")");
    assertStops(() -> send("usage", use("acme", 100, 2)), Kind.CONFLICT, "dropStream");

    rig.deploy(topology -> meter(kept(stream(topology.dropStream("in"), "usage")), "meter"));
    send("usage", use("acme", 5, 2));
    rig.deploy(topology -> meter(kept(stream(topology, "usage")), "meter"));
    billing.close(MARCH);
    assertThat(billing.values()).containsExactly("105");
  }

  @Test
  void aBilledStateIsLeftBehindOnlyIfItIsDropped() {
    rig.deploy(topology -> meter(stream(topology, "in"), "meter"));
    rig.send(use("acme", 100, 2));

    rig.deploy(topology -> stream(topology, "in"));
    assertRefused("billed state 'meter'", "dropState(\"meter\")");
    assertStops(() -> billing.erase("acme"), Kind.CONFLICT, "dropState");

    rig.deploy(topology -> stream(topology.dropState("meter"), "in"));
    billing.close(MARCH);
    rig.deploy(topology -> stream(topology, "in"));
    billing.close(MARCH);
    assertThat(billing.values()).isEmpty();
  }

  @Test
  void aStateThatMissedRecordsForGoodComesBackOnlyIfItAcceptsThat() {
    billing.keep = null;
    billing.deploy(uses -> uses.persistentAggregate("sum", Aggregators.sum(Use::tokens)));
    rig.send(use("acme", 100, 2));
    billing.deploy(uses -> {});
    rig.send(use("acme", 20, 2));

    billing.deploy(uses -> uses.persistentAggregate("sum", Aggregators.sum(Use::tokens)));
    assertRefused("'sum' has missed records", "acceptGaps()");
    assertStops(() -> rig.value("sum", State.GLOBAL), Kind.CONFLICT, "acceptGaps()");

    billing.deploy(
        uses -> uses.persistentAggregate("sum", Aggregators.sum(Use::tokens)).acceptGaps());
    rig.send(use("acme", 3, 2));
    assertThat(rig.value("sum", State.GLOBAL)).isEqualTo("103");
  }

  @Test
  void theOldCodeMayLackANewStateOnlyWhileItHandsOver() {
    billing.keep = null;
    billing.deploy();
    rig.send(use("acme", 1, 2));
    Ingestor old = rig.ingestor;
    billing.deploy(uses -> uses.persistentAggregate("sum", Aggregators.sum(Use::tokens)));
    rig.send(use("acme", 100, 2));

    old.ingest(Rig.STREAM, rig.next(use("acme", 20, 2)), rig.deadline());
    rig.send(use("acme", 3, 2));
    assertThat(rig.value("sum", State.GLOBAL)).isEqualTo("103");

    rig.now += Duration.ofHours(1).toMillis();
    billing.close(FEBRUARY);
    old.ingest(Rig.STREAM, rig.next(use("acme", 20, 2)), rig.deadline());
    assertRefused("'sum' has missed records");
  }
}
