package dev.tine.internal.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  private enum Plan {
    FREE
  }

  private record Line(String meter, BigDecimal total) {}

  private record Wrapper(Object value) {}

  private record Invoice(YearMonth month, Line line) {}

  @Test
  void writesTheJdksTypesTheSameInsideAndOutsideARecord() {
    List<Object> values =
        Arrays.asList(
            6L,
            (short) 1,
            1.5,
            Double.NaN,
            true,
            null,
            "a\"\n",
            'c',
            new BigDecimal("1E+2"),
            Plan.FREE,
            Instant.parse("2026-03-01T10:00:00Z"),
            YearMonth.of(2026, 3),
            Duration.ofMinutes(5),
            ZoneId.of("Europe/Paris"),
            new byte[] {1},
            Optional.empty(),
            Map.of(LocalDate.of(2026, 3, 1), Set.of(1)),
            Map.entry("k", 2));
    String json =
        """
        [6,1,1.5,"NaN",true,null,"a\\"\\n","c","100","FREE","2026-03-01T10:00:00Z","2026-03",\
        "PT5M","Europe/Paris","AQ==",null,{"2026-03-01":[1]},{"key":"k","value":2}]\
        """;

    assertThat(Json.write(values)).isEqualTo(json);
    assertThat(Json.write(new Wrapper(values))).isEqualTo("{\"value\":" + json + "}");
  }

  @Test
  void aHugeExponentIsNotSpelledOut() {
    assertThat(Json.write(new BigDecimal("1e999999999"))).isEqualTo("\"1E+999999999\"");
  }

  @Test
  void aTupleSpreadsOneLevelOnly() {
    Invoice invoice = new Invoice(YearMonth.of(2026, 3), new Line("api", new BigDecimal("0.3")));

    assertThat(Json.write(List.of(Json.tuple(invoice))))
        .isEqualTo("[[\"2026-03\",{\"meter\":\"api\",\"total\":\"0.3\"}]]");
    assertThat(Json.tuple(Arrays.asList("a", null))).containsExactly("a", null);
    assertThat(Json.tuple(Map.entry("a", 1))).containsExactly("a", 1);
    assertThat(Json.tuple(6L)).containsExactly(6L);
    assertThat(Json.write(Json.tuple(null))).isEqualTo("[null]");
  }

  @Test
  void readsScalarsAsTheirTexts() {
    assertThat(Json.texts(" [\"a b\", 1.50, true, null] "))
        .containsExactly("a b", "1.50", "true", null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a", "\"a\"", "[", "[\"a\"", "[[1]]", "[{}]", "[1] 2"})
  void refusesWhatIsNoArrayOfScalars(String json) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Json.texts(json))
        .withMessageContaining("JSON array");
  }
}
