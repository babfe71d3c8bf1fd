package dev.tine.local.internal.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.local.internal.http.Wire;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
  private final Watcher watcher = new Watcher();

  private void read(long left, long right) {
    watcher.check(Wire.JSON.valueToTree(Map.of("left0", left, "right0", right)), word -> 10);
  }

  @Test
  void aLossAndADoubleDoNotCancelOut() {
    read(1, 1);
    Report report =
        Report.audit(1, 0, 2, Map.of("a", 1L, "b", 1L), Map.of("b", 2L, "stray", 1L), watcher);

    assertThat(report).isEqualTo(new Report(1, 0, 2, 1, 1, 2, 0));
    assertThat(report.isExact()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"6, 6, 0", "6, 5, 1", "4, 4, 1", "11, 11, 1"})
  void aReadIsTornIfItIsUnevenGoesBackOrRunsAhead(long left, long right, long torn) {
    read(5, 5);
    read(left, right);
    assertThat(watcher.torn()).isEqualTo(torn);
  }
}
