package dev.tine.local.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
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
    String row =
        new Csv(keyParts, new ValueColumns())
            .row(Wire.JSON.valueToTree(Map.of("key", key, "value", value)));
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
    assertThat(new Csv(List.of("customer", "meter"), new ValueColumns()).header())
        .isEqualTo("customer,meter,value");
    assertThat(cells(List.of("customer", "meter"), List.of("acme", "api"), "-0.30"))
        .containsExactly("acme", "api", "-0.30");
  }

  @Test
  void anAbsentPartOfAKeyIsNeitherTheTextNullNorAnEmptyText() throws IOException {
    Csv csv = new Csv(List.of("absent", "named", "empty"), new ValueColumns());

    assertThat(csv.row(Wire.JSON.readTree("{\"key\":[null,\"null\",\"\"],\"value\":7}")))
        .isEqualTo(",null,\"\",7");
  }

  private static List<String> exported(String... values) throws IOException {
    StringWriter out = new StringWriter();
    try (CsvExport export = new CsvExport(List.of("site"), new PrintWriter(out))) {
      for (String value : values) {
        export.add(Wire.JSON.readTree(("{'key':'a','value':" + value + "}").replace('\'', '"')));
      }
      export.finish();
    }
    return out.toString().lines().toList();
  }

  @Test
  void eachFieldOfARecordHasAColumn() throws IOException {
    assertThat(
            exported(
                "{'hits':1,'site':'=x','last':null,'tags':[1]}",
                "{'hits':2,'site':null,'last':{'at':'noon','cost':0.10},'tags':[]}"))
        .containsExactly(
            "site,hits,value.site,last.at,last.cost,tags", "a,1,'=x,,,[1]", "a,2,,noon,0.10,[]");
  }

  @Test
  void valuesWhoseFieldsDifferStayInOneColumn() throws IOException {
    assertThat(exported("{'x':1}", "{'y':2}", "{'x':3}"))
        .containsExactly(
            "site,value", "a,\"{\"\"x\"\":1}\"", "a,\"{\"\"y\"\":2}\"", "a,\"{\"\"x\"\":3}\"");
    assertThat(exported("1", "2")).containsExactly("site,value", "a,1", "a,2");
    assertThat(exported()).containsExactly("site,value");
  }
}
