package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.FEBRUARY;
import static dev.tine.internal.operate.Billing.MARCH;
import static dev.tine.internal.operate.Billing.use;
import static dev.tine.rig.Rig.assertStops;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.State;
import dev.tine.Windowed;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.internal.outbox.OutboxQueue;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.StoreException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

class OutboxTest {
  private static void quota(State<Windowed<String>, Long> state) {
    state.emitWhen("quota", (key, total) -> total >= 80);
  }

  @ParameterizedTest
  @EnumSource
  void aCrossingGivesOneEntryHoweverOftenTheTotalChanges(Place place) {
    Billing billing = new Billing(place, OutboxTest::quota);
    billing.rig.send(use("acme", 79, 3), use("bolt", 1, 3));
    assertThat(billing.outbox()).isEmpty();

    billing.rig.send(use("acme", 2, 3));
    billing.cancel("acme", 2);
    billing.rig.send(use("acme", 30, 3));
    billing.rebuild("credits");

    assertThat(billing.outbox()).containsExactly("quota [\"acme\",\"2026-03\"] 81");
    assertThat(billing.rig.sent)
        .singleElement()
        .asString()
        .matches("\\{\"id\":\"[0-9a-f]{32}\",\"name\":\"quota\",.*\"value\":81}");
  }

  @Test
  void aSweepFindsTheCrossingOfABatchThatDiedAfterItsCommit() {
    Billing billing = new Billing(Place.PER_KEY, OutboxTest::quota);
    billing.rig.dieBefore(
        item -> item.key().partition().contains("#outbox#"), billing.rig.next(use("acme", 90, 3)));
    assertThat(billing.outbox()).isEmpty();

    billing.operations().sweep(billing.rig.deadline());

    assertThat(billing.rig.sent).hasSize(1);
  }

  @Test
  void aQueueThatIsDownHoldsUpNoBatchAndLosesNoEntry() {
    Billing billing = new Billing(Place.PER_KEY, OutboxTest::quota);
    OutboxQueue working = billing.rig.queue;
    billing.rig.queue =
        entries -> {
          throw new StoreException("The queue is down.", null);
        };
    billing.rig.send(use("acme", 90, 3));
    assertThat(billing.rig.queries.history().outbox(null)).contains("\"delivered\":false");

    billing.rig.queue = working;
    billing.operations().sweep(billing.rig.deadline());
    billing.operations().sweep(billing.rig.deadline());

    assertThat(billing.rig.sent).hasSize(1);
    assertThat(billing.rig.queries.history().outbox(null)).contains("\"delivered\":true");
    assertThat(billing.rig.store.all(Cell.class))
        .noneMatch(cell -> cell.key().partition().contains("#chores#"));
  }

  @Test
  void aConditionThatThrowsIsReportedByEverySweepUntilItIsMended() {
    Billing billing =
        new Billing(
            Place.PER_KEY,
            state ->
                state.emitWhen(
                    "quota",
                    (key, total) -> {
                      throw new IllegalStateException("no plan");
                    }));
    billing.rig.send(use("acme", 90, 3));
    assertStops(
        () -> billing.operations().sweep(billing.rig.deadline()),
        Kind.FAILED,
        "'quota'",
        "no plan");

    billing.rules = OutboxTest::quota;
    billing.deploy();
    billing.operations().sweep(billing.rig.deadline());

    assertThat(billing.outbox()).hasSize(1);
  }

  @Test
  void aRebuildGivesTheEntriesThatItsNewTotalsAreDue() {
    Billing billing = new Billing(Place.PER_KEY, OutboxTest::quota);
    billing.rig.send(use("acme", 30, 3));
    billing.deploy(3);

    billing.rebuild("credits");

    assertThat(billing.outbox()).containsExactly("quota [\"acme\",\"2026-03\"] 90");
  }

  @ParameterizedTest
  @EnumSource(mode = Mode.EXCLUDE, names = "CACHE")
  void eachKeyThatACloseMakesFinalGetsOneEntry(Place place) {
    Billing billing = new Billing(place, state -> state.emitOnClose("invoice"));
    billing.rig.send(
        IntStream.range(0, 1_200)
            .mapToObj(n -> use("c" + n / 3, n, 1 + n % 3))
            .toArray(String[]::new));

    assertThat(billing.close(FEBRUARY).counts().handled()).isEqualTo(400);
    assertThat(billing.close(MARCH).counts().handled()).isEqualTo(400);
    assertThat(billing.close(MARCH).counts().handled()).isZero();

    assertThat(billing.outbox())
        .hasSize(800)
        .doesNotHaveDuplicates()
        .contains("invoice [\"c7\",\"2026-02\"] 22")
        .noneMatch(entry -> entry.contains("2026-03"));
    assertThat(billing.rig.sent).hasSize(800);
  }

  @Test
  void aConditionThatThrowsOnOneKeyHoldsUpNoOtherEntry() {
    Billing billing =
        new Billing(
            Place.PER_KEY,
            state ->
                state
                    .emitWhen("share", (key, total) -> 100 / total < 2)
                    .emitWhen("quota", (key, total) -> total >= 80));
    billing.rig.send(use("idle", 0, 3), use("acme", 90, 3));

    assertStops(
        () -> billing.operations().sweep(billing.rig.deadline()),
        Kind.FAILED,
        "'share'",
        "by zero");

    assertThat(billing.outbox())
        .containsExactly("quota [\"acme\",\"2026-03\"] 90", "share [\"acme\",\"2026-03\"] 90");
    assertThat(billing.rig.sent).hasSize(2);
  }
}
