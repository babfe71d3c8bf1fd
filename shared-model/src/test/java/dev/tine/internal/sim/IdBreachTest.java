package dev.tine.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The simulation finds a wrong result from an engine that breaks any one rule of shared or missing
 * receipts.
 */
class IdBreachTest {
  private static final Patch NO_TURNS =
      new Patch("commit/Rivals", "context.allowedLanes() > 1 ? wanted : Map.of()", "Map.of()");

  enum IdBreach {
    /** [ids-along-the-path] */
    ONLY_THE_FIRST_LIST_IS_SEARCHED(
        new Patch("ingest/IdLists", "if (isClosed(list(key)))", "if (false)")),
    /** [lists-committed] Taking turns hides nearly all such races, so that is switched off. */
    A_LIST_THAT_MAY_BE_UNDONE_IS_TRUSTED(
        new Patch("ingest/PieceTransaction", "!open.isEmpty()", "false"), NO_TURNS),
    /** [receipt-for-failures] */
    A_MESSAGE_WITH_A_DEAD_LETTER_GETS_NO_RECEIPT(
        new Patch("ingest/Computation", "receipts.keepOwn(record.message());", ""));

    @SuppressWarnings("ImmutableEnumChecker") // A patch is immutable.
    final List<Patch> patches;

    IdBreach(Patch... patches) {
      this.patches = List.of(patches);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theSimulationCatches(IdBreach breach) throws Exception {
    String violation = new Reloaded(breach.patches).search(Simulation.Kind.IDS, breach);

    System.out.println(breach + ": " + violation);
    assertThat(violation).startsWith("Seed ");
  }

  @Test
  void takingTurnsIsNotWhatKeepsIdsExact() throws Exception {
    assertThat(new Reloaded(List.of(NO_TURNS)).call("firstWrong", "IDS", 0, 8_000)).isEqualTo("");
  }
}
