package dev.tine.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The simulation has teeth: it finds a wrong result from an engine that breaks any one rule. */
class BreachTest {

  @ParameterizedTest
  @EnumSource
  void theSimulationCatches(Breach breach) throws Exception {
    String violation = new Reloaded(breach.patches).search(Simulation.Kind.SHOP, breach);

    System.out.println(breach + ": " + violation);
    assertThat(violation).startsWith("Seed ");
  }
}
