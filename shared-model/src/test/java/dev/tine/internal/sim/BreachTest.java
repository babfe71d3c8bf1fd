package dev.tine.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The simulation has teeth: it finds a wrong result from an engine that breaks any one rule. */
class BreachTest {
  /** Far more than any needs, so that a change that reshuffles the schedules fails nothing. */
  private static final int MOST_SCHEDULES = 100_000;

  @ParameterizedTest
  @EnumSource
  void theSimulationCatches(Breach breach) throws Exception {
    String violation =
        (String) new Reloaded(breach.patches).call("firstWrongResult", MOST_SCHEDULES);

    System.out.println(breach + ": " + violation);
    assertThat(violation).startsWith("Seed ");
  }
}
