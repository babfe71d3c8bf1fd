package dev.tine.internal.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.Host;
import dev.tine.internal.Rule;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The tests have teeth: an engine that breaks any one rule is caught. */
class BreachTest {
  @ParameterizedTest
  @EnumSource
  void aBrokenEngineIsCaught(Rule rule) {
    assertThatThrownBy(() -> Breach.caughtBy(rule).run(Set.of(rule)))
        .isInstanceOf(Violation.class)
        .satisfies(wrong -> System.out.println(rule + ": " + wrong.getMessage()));
  }

  @Test
  void theRealHostKeepsEveryRule() {
    assertThat(Rule.values()).allMatch(Host.system()::keeps);
  }

  @Test
  void aSeedReplaysItsScheduleStepForStep() {
    for (int seed = 0; seed < 6; seed++) {
      assertThat(Simulation.steps(seed)).isEqualTo(Simulation.steps(seed));
    }
    assertThat(Simulation.steps(1)).isNotEqualTo(Simulation.steps(2));
  }
}
