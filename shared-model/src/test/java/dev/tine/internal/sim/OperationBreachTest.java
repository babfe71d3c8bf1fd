package dev.tine.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The simulation finds a wrong result from an engine that breaks any one rule of the operations.
 */
class OperationBreachTest {
  /** Far more than any needs, so that a change that reshuffles the schedules fails nothing. */
  private static final int MOST_SEEDS = 100_000;

  @ParameterizedTest
  @EnumSource
  void theSimulationCatches(OperationBreach breach) throws Exception {
    String violation =
        (String) new Reloaded(breach.patches).call("firstWrongOperation", MOST_SEEDS);

    System.out.println(breach + ": " + violation);
    assertThat(violation).startsWith("Seed ");
  }
}
