package dev.tine.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The simulation finds a wrong result from an engine that breaks any one rule of the operations.
 */
class OperationBreachTest {

  @ParameterizedTest
  @EnumSource
  void theSimulationCatches(OperationBreach breach) throws Exception {
    String violation = new Reloaded(breach.patches).search(Simulation.Kind.METER, breach);

    System.out.println(breach + ": " + violation);
    assertThat(violation).startsWith("Seed ");
  }
}
