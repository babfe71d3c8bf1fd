package dev.tine.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The simulation has teeth: it finds a wrong result from an engine that breaks any one rule. */
class BreachTest {
  /** Where to start the search for the rarest faults. It only saves time: any seed will do. */
  private static final Map<Breach, Integer> FIRST_SEEDS =
      Map.of(
          Breach.A_SEALED_BATCH_SKIPS_CELLS_BY_TXID,
          16_364,
          Breach.AN_INTENT_IS_CLEARED_AS_IF_IT_WERE_A_RESERVATION,
          9_691,
          Breach.A_CELL_THAT_WAS_READ_AHEAD_IS_TRUSTED,
          5_320,
          Breach.A_MISSING_FILE_READS_AS_EMPTY,
          9_301,
          Breach.A_CLEAN_UP_DELETES_THE_FILES_OF_LATER_TXIDS,
          981,
          Breach.A_QUERY_TRUSTS_A_LANE_TO_BE_QUIET,
          561);

  @ParameterizedTest
  @EnumSource
  void theSimulationCatches(Breach breach) throws Exception {
    String violation =
        new Reloaded(breach.patches)
            .search(Simulation.Kind.SHOP, FIRST_SEEDS.getOrDefault(breach, 0));

    System.out.println(breach + ": " + violation);
    assertThat(violation).startsWith("Seed ");
  }
}
