package dev.tine.local.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  private static List<String> cells(List<String> keyParts, Object key, Object value)
      throws IOException {
    String row = new Csv(keyParts).row(Wire.JSON.valueToTree(Map.of("key", key, "value", value)));
    return CSVParser.parse(row, CSVFormat.RFC4180).getRecords().get(0).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,b", "\"q\"", "two\nlines", " padded ", "'tis", "007", "-5", "[1]", ""})
  void textComesBackAsItWas(String text) throws IOException {
    assertThat(cells(List.of("word"), text, text)).containsExactly(text, text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "'=1"})
  void textThatASpreadsheetWouldRunGetsAnApostrophe(String text) throws IOException {
    assertThat(cells(List.of("word"), text, text)).containsExactly("'" + text, "'" + text);
  }

  @Test
  void eachPartOfAKeyHasAColumnAndANegativeDecimalStaysANumber() throws IOException {
    assertThat(new Csv(List.of("customer", "meter")).header()).isEqualTo("customer,meter,value");
    assertThat(cells(List.of("customer", "meter"), List.of("acme", "api"), "-0.30"))
        .containsExactly("acme", "api", "-0.30");
  }
}
