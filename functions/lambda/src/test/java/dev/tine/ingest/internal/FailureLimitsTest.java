package dev.tine.ingest.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.Decoders;
import dev.tine.Topology;
import dev.tine.definition.internal.Variables;
import dev.tine.internal.plan.FailureLimit;
import dev.tine.internal.plan.Plan;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureLimitsTest {
  private static final FailureLimit DECLARED = new FailureLimit(0.25, 7);

  @Test
  void eachVariableOverridesItsOwnHalf() {
    assertThat(with("UNRELATED", "1")).isEqualTo(DECLARED);
    assertThat(with(Variables.MAX_FAILURE_SHARE, "1")).isEqualTo(new FailureLimit(1, 7));
    assertThat(with(Variables.MIN_FAILURES, "50 ")).isEqualTo(new FailureLimit(0.25, 50));
  }

  @ParameterizedTest
  @CsvSource({
    "TINE_MAX_FAILURE_SHARE, 50%",
    "TINE_MAX_FAILURE_SHARE, 50",
    "TINE_MAX_FAILURE_SHARE, NaN",
    "TINE_MIN_FAILURES, 1",
    "TINE_MIN_FAILURES, 2.5"
  })
  void aValueOutOfRangeIsRefusedByName(String variable, String value) {
    assertThatThrownBy(() -> with(variable, value))
        .hasMessageContainingAll(variable, "'" + value + "'");
  }

  private static FailureLimit with(String variable, String value) {
    Topology topology = new Topology("job").failureLimit(DECLARED.share(), DECLARED.minimum());
    topology.newStream("in", Decoders.text());
    Plan plan = Plan.of(topology);
    return FailureLimits.deploy(
            "build", name -> Optional.of(value).filter(v -> name.equals(variable)))
        .explicitLimit(plan, plan.stream("in"))
        .orElseThrow();
  }
}
