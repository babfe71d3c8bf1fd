package dev.tine.examples.metering;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.testing.LocalDriver;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeteringTest {
  private static final String INVOICE = "[[\"api\",\"0.3\"],[\"storage\",\"12\"]]";

  private final LocalDriver driver = new LocalDriver(new Metering().topology());
  private List<String> sample;

  @BeforeEach
  void feedTheSample() throws IOException {
    sample = Files.readAllLines(Path.of("sample/usage.jsonl"));
    driver.feed("usage", sample);
  }

  @Test
  void answersAsItsPageSaysHoweverOftenTheSampleComes() throws IOException {
    driver.feed("usage", sample);

    assertThat(driver.deadLetters()).isEmpty();
    assertThat(driver.drpc("invoice", "acme 2026-03")).isEqualTo(INVOICE);
    List<MatchResult> rows =
        Pattern.compile("\\| `(\\w+)` \\| `([^`]+)` \\| `([^`]+)`")
            .matcher(Files.readString(Path.of("README.md")))
            .results()
            .toList();
    assertThat(rows)
        .hasSize(4)
        .allSatisfy(
            row -> assertThat(driver.drpc(row.group(1), row.group(2))).isEqualTo(row.group(3)));
  }

  @Test
  void billsAnEventInItsUtcMonthHoweverOld() {
    assertThat(driver.drpc("invoice", "Café Zoë 2026-03")).isEqualTo("[[\"api\",\"0.05\"]]");
    assertThat(driver.drpc("invoice", "acme 2026-04")).isEqualTo("[[\"api\",\"7\"]]");
    assertThat(driver.drpc("invoice", "acme 2024-02")).isEqualTo("[[\"api\",\"2.5\"]]");
    assertThat(driver.drpc("invoice", "acme 2025-01")).isEqualTo("[]");
    assertThat(driver.drpc("seats", "acme 2025-01")).isEqualTo("[[0]]");
  }

  @Test
  void sumsAndSeatsStayExactOverManyEvents() {
    driver.feed(
        "usage",
        IntStream.range(0, 10_000)
            .mapToObj(i -> event("n" + i, "big", "0.1", "u" + i / 2))
            .toList());

    assertThat(driver.drpc("invoice", "big 2026-03")).isEqualTo("[[\"api\",\"1000\"]]");
    assertThat(driver.drpc("seats", "big 2026-03")).isEqualTo("[[5000]]");
  }

  @Test
  void aPrintedDoubleIsExactAndShutsOutNoLaterQuantity() {
    List<String> quantities =
        List.of("1.2345678901234567e-9", "4.9406564584124654e-324", "1e19", "0.30000000000000004");
    quantities.forEach(quantity -> driver.feed("usage", event(quantity, "odd", quantity, "u")));

    BigDecimal total = quantities.stream().map(BigDecimal::new).reduce(BigDecimal::add).get();
    assertThat(driver.deadLetters()).isEmpty();
    assertThat(driver.drpc("invoice", "odd 2026-03"))
        .isEqualTo("[[\"api\",\"" + total.toPlainString() + "\"]]");
  }

  @Test
  void aCorrectionChangesTheRanking() {
    driver.feed("usage", event("fix", "acme", "-0.25", "u1"));

    assertThat(driver.drpc("top", "api 2026-03 3"))
        .isEqualTo("[[\"bolt\",\"0.1\"],[\"Café Zoë\",\"0.05\"],[\"acme\",\"0.05\"]]");
  }

  @Test
  void anEventThatBreaksARuleIsADeadLetterAndChangesNothing() {
    driver.feed(
        "usage",
        event("e1", "acme", "9", "u1"),
        event("a", "acme ", "1", "u1"),
        event("b", "acme", "null", "u1"),
        event("c", "acme", "1e30", "u1"),
        event("d", "acme", "1", "u1").replace("Z", ""),
        event("f", "acme", "1", "u1").replace("2026", "2926"));

    assertThat(driver.deadLetters())
        .map(LocalDriver.DeadLetter::cause)
        .satisfiesExactly(
            cause -> assertThat(cause).contains("other content"),
            cause -> assertThat(cause).contains("'customer'", "white space"),
            cause -> assertThat(cause).contains("'quantity' is missing"),
            cause -> assertThat(cause).contains("20 digits"),
            cause -> assertThat(cause).contains("time"),
            cause -> assertThat(cause).contains("2926", "ahead"));
    assertThat(driver.drpc("invoice", "acme 2026-03")).isEqualTo(INVOICE);
  }

  @ParameterizedTest
  @CsvSource({"invoice, acme", "seats, acme March", "top, api 2026-03", "top, api 2026-03 -1"})
  void otherArgumentsGetTheExpectedForm(String function, String args) {
    assertThatThrownBy(() -> driver.drpc(function, args))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Expected");
  }

  private static String event(String id, String customer, String quantity, String user) {
    return """
           {"id":"%s","customer":"%s","meter":"api","quantity":%s,"user":"%s","time":"2026-03-09T10:00:00Z"}"""
        .formatted(id, customer, quantity, user);
  }
}
