package dev.tine.internal.sim;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScenarioTest {
  @ParameterizedTest
  @MethodSource("dev.tine.internal.sim.Scenario#all")
  void theEngineComesThrough(Scenario scenario) {
    assertThatCode(() -> scenario.run(Set.of())).doesNotThrowAnyException();
  }
}
