package dev.tine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.testing.LocalDriver;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.YearMonth;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgumentsTest {
  record Top(String meter, YearMonth month, int count) {
    Top {
      if (count < 0) {
        throw new IllegalArgumentException("The count is negative.");
      }
    }
  }

  record Pair(String customer, String meter) {}

  record Since(BigDecimal least, Optional<Instant> time) {}

  record Nested(List<String> names) {}

  @Test
  void wordsBecomeTheComponentsInOrder() {
    assertThat(echo(Top.class, " api\t2026-03  10\n")).isEqualTo("[[\"api\",\"2026-03\",10]]");
  }

  @Test
  void theOnlyTextMayHaveSpacesInIt() {
    assertThat(echo(Top.class, "[big]  api 2026-03 1"))
        .isEqualTo("[[\"[big]  api\",\"2026-03\",1]]");
  }

  @Test
  void ofTwoTextsNeitherIsGuessedToHaveTheSpace() {
    assertThatThrownBy(() -> echo(Pair.class, "big corp api"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("send them as a JSON array");
    assertThat(echo(Pair.class, "[\"big corp\", \"\"]")).isEqualTo("[[\"big corp\",\"\"]]");
  }

  @Test
  void anOptionalArgumentMayBeLeftOut() {
    assertThat(echo(Since.class, "1.50")).isEqualTo("[[\"1.5\",null]]");
    assertThat(echo(Since.class, "[1, null]")).isEqualTo("[[\"1\",null]]");
    assertThat(echo(Since.class, "1 2026-03-01T01:00:00+01:00"))
        .isEqualTo("[[\"1\",\"2026-03-01T00:00:00Z\"]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "``|'meter' is missing",
        "api 2026-03|'count' is missing",
        "api March 1|'March' is no value for the argument 'month'",
        "api 2026-03 99999999999|no value for the argument 'count'",
        "api 2026-03 -1|The count is negative.",
        "[null,\"2026-03\",1]|'meter' is missing",
        "[[\"api\"]]|a JSON array of texts",
        "[api]|a JSON array of texts"
      })
  void aWrongCallIsTheCallersFaultAndShowsTheExpectedForm(String args, String cause) {
    assertThatThrownBy(() -> echo(Top.class, args))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Expected meter (any text), month (month), count (whole).")
        .hasMessageContaining(cause);
  }

  @Test
  void aDecimalThatWouldFillTheHeapIsRefused() {
    assertThatThrownBy(() -> echo(Since.class, "1e999999999"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("'least'");
  }

  @Test
  void aComponentThatNoTextStandsForIsRefusedWhenTheTopologyIsBuilt() {
    assertThatThrownBy(() -> new Topology("t").newDrpcStream("f", Nested.class))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("'names' cannot be a java.util.List");
  }

  private static <A extends Record> String echo(Class<A> type, String args) {
    Topology topology = new Topology("echo");
    topology.newStream("in", Decoders.text());
    topology.newDrpcStream("echo", type);
    return new LocalDriver(topology).drpc("echo", args);
  }
}
