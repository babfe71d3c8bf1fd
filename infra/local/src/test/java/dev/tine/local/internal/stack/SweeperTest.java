package dev.tine.local.internal.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.emulators.internal.SetupException;
import dev.tine.local.internal.runtime.Result;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SweeperTest {
  private final List<String> notices = new ArrayList<>();
  private int sweeps;

  private Sweeper failingWith(String cause) {
    return new Sweeper(
        event -> {
          sweeps++;
          return new Result(Result.Kind.FAILED, cause);
        },
        notices::add);
  }

  @Test
  void anUpgradeIsSweptForAsLongAsItGetsFurther() throws IOException {
    failingWith("Not yet.")
        .awaitUpgrade(
            () ->
                sweeps < 9
                    ? new StatusProbe(503, "Copied " + sweeps / 3)
                    : new StatusProbe(200, ""),
            Duration.ZERO);

    assertThat(sweeps).isEqualTo(9);
    assertThat(notices).containsExactly("Copied 0", "Copied 1", "Copied 2");
  }

  @Test
  void anUpgradeThatGetsNoFurtherFailsTheStartWithItsReason() {
    Sweeper sweeper = failingWith("State 'counts' has another key.");

    assertThatThrownBy(
            () -> sweeper.awaitUpgrade(() -> new StatusProbe(503, "Not begun."), Duration.ZERO))
        .isInstanceOf(SetupException.class)
        .hasMessage("State 'counts' has another key.");
  }
}
