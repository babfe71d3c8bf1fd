package dev.tine.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tine.Aggregators;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class FaultsTest {
  @Test
  void aFailureOfArithmeticOrOfATimeIsDescribedWithoutItsClass() {
    assertThat(described(() -> Aggregators.sum().combine(Long.MAX_VALUE, 1L)))
        .startsWith("A number would overflow a long");
    assertThat(described(() -> Math.floorDiv(1, List.of().size())))
        .isEqualTo("A number was divided by zero.");
    assertThat(described(() -> new BigDecimal("0.5").longValueExact()))
        .isEqualTo("A calculation failed: Rounding necessary.");
    assertThat(
            described(
                () -> Aggregators.<BigDecimal>decimalSum(n -> n).init(new BigDecimal("1e200"))))
        .startsWith("Decimal overflow");
    assertThat(described(() -> month("March"))).startsWith("Text 'March' could not");
  }

  @Test
  void anyOtherFailureKeepsItsClassBecauseItsMessageMaySayLittle() {
    assertThat(Faults.describe(new IllegalStateException("7")))
        .isEqualTo("java.lang.IllegalStateException: 7");
  }

  private static YearMonth month(String text) {
    return YearMonth.parse(text);
  }

  private static String described(Supplier<Object> failing) {
    return Faults.describe(catchThrowable(failing::get));
  }
}
