package dev.tine.meters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.testing.LocalDriver;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CustomersTableTest {
  private static final String BERLIN = "{\"id\":\"acme\",\"zone\":\"Europe/Berlin\"}";

  private final Metering metering =
      new Metering(MeterFile.of(Meter.of("m", "prompt", Aggregation.SUM, "$.n", Map.of())));
  private final LocalDriver driver = new LocalDriver(metering.topology(), Events.APRIL);

  @Test
  void otherAttributesArePassedOverAndAChangeToThemMakesNoNewTerms() {
    String item =
        """
        {"id":"acme","anchorDay":5,"name":"Acme ","phone":"1","role":null,"tags":["a"],\
        "creditLimit":9,"customerSince":2020,"logins":%s}""";
    driver.feed("customers", item.formatted(1));
    driver.feed("customers", "{\"id\":\"acme\",\"anchorDay\":6}");
    driver.feed(
        "customers",
        "{\"tine:change\":\"update\",\"before\":%s,\"after\":%s}"
            .formatted(item.formatted(1), item.formatted(2)));

    assertThat(driver.deadLetters()).isEmpty();
    assertThat(driver.state(metering.customers()).get("acme").at(Events.APRIL.instant()))
        .isEqualTo(new Terms("UTC", 6, Map.of()));
  }

  @Test
  void aRecordChangesOnlyTheFieldsThatItGives() {
    String later = "\"since\":\"2030-01-01T00:00:00Z\"";
    driver.feed(
        "customers",
        BERLIN,
        "{\"id\":\"acme\",\"anchorDay\":5}",
        "{\"id\":\"acme\",\"limits\":{}}",
        "{\"id\":\"acme\",\"anchorDay\":9,%s}".formatted(later),
        "{\"id\":\"acme\",\"zone\":\"Asia/Tokyo\",%s}".formatted(later));

    assertThat(terms()).containsExactly("Europe/Berlin 1", "Europe/Berlin 5", "Asia/Tokyo 9");
  }

  @Test
  void anAttributeThatAnUpdateRemovesGoesBackToItsDefault() {
    driver.feed(
        "customers",
        BERLIN,
        "{\"tine:change\":\"update\",\"before\":%s,\"after\":%s}"
            .formatted(BERLIN, "{\"id\":\"acme\",\"anchorDay\":5}"));

    assertThat(terms()).containsExactly("Europe/Berlin 1", "UTC 5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"anchorDay\":99", "\"anchorDay\":\"fifth\"", "\"anchor\":5"})
  void soDoesOneThatWasRemovedByAnUpdateThatIsADeadLetter(String mistake) {
    String update = "{\"tine:change\":\"update\",\"before\":%s,\"after\":%s}";
    String wrong = "{\"id\":\"acme\",%s}".formatted(mistake);
    driver.feed(
        "customers",
        BERLIN,
        update.formatted(BERLIN, wrong),
        update.formatted(wrong, "{\"id\":\"acme\",\"anchorDay\":5}"));

    assertThat(driver.deadLetters()).hasSize(1);
    assertThat(terms()).containsExactly("Europe/Berlin 1", "UTC 5");
  }

  @Test
  void soDoesOneThatAnItemLacksWhenItIsMadeAgain() {
    driver.feed(
        "customers",
        BERLIN,
        "{\"tine:change\":\"delete\",\"before\":%s}".formatted(BERLIN),
        "{\"tine:change\":\"load\",\"after\":{\"id\":\"acme\",\"anchorDay\":5}}");

    assertThat(terms()).containsExactly("Europe/Berlin 1", "UTC 5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"update", "delete"})
  void aChangeToAnEventSaysHowToCorrectItWithNoCode(String kind) {
    driver.feed("events", "{\"tine:change\":\"%s\",\"before\":{}}".formatted(kind));

    assertThat(driver.deadLetters())
        .extracting(LocalDriver.DeadLetter::cause)
        .singleElement()
        .asString()
        .contains("An item was " + kind + "d", "tine cancel")
        .doesNotContain("Decoders");
  }

  private List<String> terms() {
    return driver.state(metering.customers()).get("acme").versions().stream()
        .map(version -> version.value().zone() + " " + version.value().anchorDay())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Zone", "zoen", "time_zone", "tz", "anchor", "billingDay", "limit", "validFrom"})
  void anAttributeThatSeemsMeantForAMissingFieldIsRefused(String name) {
    String all =
        "\"zone\":\"UTC\",\"anchorDay\":2,\"limits\":{},\"since\":\"2026-01-01T00:00:00Z\"";
    driver.feed(
        "customers",
        "{\"id\":\"acme\",\"%s\":1}".formatted(name),
        "{\"id\":\"bolt\",\"%s\":1,%s}".formatted(name, all));

    assertThat(driver.deadLetters())
        .extracting(LocalDriver.DeadLetter::cause)
        .singleElement()
        .asString()
        .contains("no field '" + name + "'");
    assertThat(driver.state(metering.customers()).get("bolt").at(Events.APRIL.instant()))
        .isEqualTo(new Terms("UTC", 2, Map.of()));
  }

  @Test
  void anUpdateMendsACustomerWhoCouldNotBeReadAndADeleteKeepsTheirTerms() {
    String mistyped = "{\"id\":\"acme\",\"zome\":\"Europe/Berlin\"}";
    driver.feed(
        "customers",
        "{\"tine:change\":\"update\",\"before\":%s,\"after\":%s}".formatted(mistyped, BERLIN),
        "{\"tine:change\":\"delete\",\"before\":%s}".formatted(BERLIN));

    assertThat(driver.deadLetters()).isEmpty();
    assertThat(driver.state(metering.customers()).get("acme").versions())
        .extracting(version -> version.value().zone())
        .containsExactly("Europe/Berlin");
  }
}
