package dev.tine.internal.operate;

import static dev.tine.internal.operate.Billing.DRY_RUN;
import static dev.tine.internal.operate.Billing.FEBRUARY;
import static dev.tine.internal.operate.Billing.MARCH;
import static dev.tine.internal.operate.Billing.use;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.catalog.Operation;
import dev.tine.internal.operate.Billing.Place;
import dev.tine.rig.Rig;
import dev.tine.rig.ScriptedStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An operation survives a death at any request, and locks no other out. */
class DeathsTest {
  private static final String GONE = "gone-customer";

  enum Deed {
    CLOSE,
    REBUILD,
    ERASE,
    CANCEL;

    void run(Billing billing) {
      switch (this) {
        case CLOSE -> billing.close(MARCH);
        case REBUILD -> billing.rebuild("credits");
        case ERASE -> billing.erase(GONE);
        case CANCEL -> billing.cancel("acme", 900);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "CLOSE,RUNS",
    "CLOSE,OPAQUE",
    "REBUILD,RUNS",
    "REBUILD,APART",
    "REBUILD,FILES",
    "ERASE,RUNS",
    "ERASE,APART",
    "ERASE,FILES",
    "CANCEL,RUNS",
    "CANCEL,OPAQUE"
  })
  void runAgainAfterADeathItEndsAsIfThereHadBeenNone(Deed deed, Place place) {
    Billing undisturbed = started(place);
    deed.run(undisturbed);
    List<Object> expected = outcome(undisturbed);

    int write = 0;
    for (Billing billing = started(place); dies(billing, deed, ++write); billing = started(place)) {
      deed.run(billing);

      assertThat(outcome(billing)).as("after write %s", write).isEqualTo(expected);
    }
    assertThat(write).isGreaterThan(1);
  }

  @ParameterizedTest
  @CsvSource({
    "CLOSE,CHECKING",
    "CLOSE,ISSUING",
    "REBUILD,REPLAYING",
    "REBUILD,COPYING",
    "REBUILD,COMPARING",
    "REBUILD,CLEARING",
    "ERASE,ERASING",
    "ERASE,PURGING",
    "ERASE,FORGETTING"
  })
  void oneThatHasDiedIsFinishedByTheSweepOrByAnyOtherOperation(Deed deed, Operation.Phase phase) {
    List<Consumer<Billing>> others =
        List.of(
            Billing::sweep,
            billing -> billing.close(FEBRUARY),
            billing -> billing.rebuild("peak"),
            billing -> billing.rebuild("peak", DRY_RUN),
            billing -> billing.erase("bolt"));
    for (Consumer<Billing> other : others) {
      Billing undisturbed = started(Place.RUNS);
      deed.run(undisturbed);
      other.accept(undisturbed);
      Billing billing = started(Place.RUNS);
      billing.dieIn(phase, () -> deed.run(billing));

      other.accept(billing);

      assertThat(billing.rig.status().path("operation").isObject()).isFalse();
      assertThat(outcome(billing)).isEqualTo(outcome(undisturbed));
    }
  }

  @Test
  void aDryRunThatNobodyFollowsLocksNothing() {
    Billing billing = started(Place.RUNS);
    billing.dieIn(Operation.Phase.COMPARING, () -> billing.rebuild("credits", DRY_RUN));
    billing.dieIn(Operation.Phase.ISSUING, () -> billing.close(MARCH, DRY_RUN));
    assertThat(billing.outbox()).isEmpty();

    billing.close(MARCH);

    assertThat(billing.values()).containsExactly("905", "7", "3");
  }

  @Test
  void noEntryOfACloseIsSentBeforeItsLinesAreCounted() {
    Billing billing = started(Place.RUNS);
    billing.rig.send(use("acme", 1, 1));
    billing.rig.store.afterPut = put -> assertThat(billing.entries().size()).isIn(0, 4);

    billing.close(MARCH);

    assertThat(billing.rig.sent)
        .filteredOn(entry -> entry.contains("acme"))
        .hasSize(2)
        .allMatch(entry -> entry.endsWith("\"lines\":2}"));
  }

  /** Records in runs and in the tail, from two builds. */
  private static Billing started(Place place) {
    Billing billing = new Billing(place, Billing::invoiced, Rig.TINY);
    billing.rig.send(use("acme", 5, 2), use(GONE, 3, 2), use("bolt", 7, 2));
    billing.rig.checkpoint();
    billing.deploy();
    billing.rig.send(use("acme", 900, 2), use(GONE, 4, 3));
    return billing;
  }

  /** Dies at the first request after so many writes, and returns whether there was one. */
  private static boolean dies(Billing billing, Deed deed, int writes) {
    int last = writes(billing) + writes;
    billing.beforeEachRequest(
        () -> {
          if (writes(billing) >= last) {
            throw new ScriptedStore.Death();
          }
        });
    try {
      deed.run(billing);
      return writes(billing) >= last;
    } catch (ScriptedStore.Death death) {
      return true;
    } finally {
      billing.beforeEachRequest(() -> {});
      billing.rig.restart();
    }
  }

  private static int writes(Billing billing) {
    return billing.rig.store.written.size()
        + billing.apart.written.size()
        + billing.rig.files.puts
        + billing.files.puts;
  }

  private static List<Object> outcome(Billing billing) {
    billing.sweep();
    List<Object> all = new ArrayList<>();
    for (String state : List.of("credits", "peak", "models", "all")) {
      all.add(Rig.pages(cursor -> billing.rig.queries.export(state, cursor)));
    }
    all.add(billing.outbox());
    all.add(
        billing.rig.sent.stream()
            .map(entry -> Rig.json(entry).get("id").asText())
            .distinct()
            .sorted()
            .toList());
    all.add(billing.catalog().state("credits").all().size());
    all.add(Remains.of(billing).contains(GONE));
    return all;
  }
}
