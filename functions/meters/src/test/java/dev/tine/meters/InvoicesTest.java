package dev.tine.meters;

import static dev.tine.meters.Aggregation.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.testing.LocalDriver;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InvoicesTest {
  private static final String MARCH = "acme 2026-03-01T00:00:00Z/2026-04-01T00:00:00Z ";

  private static String usd(String... prices) {
    return "currency: USD\nprices:\n"
        + List.of(prices).stream()
            .map(price -> "  - {meter: tokens, " + price + "}\n")
            .collect(Collectors.joining());
  }

  @ParameterizedTest
  @CsvSource({"a,b", "b,a"})
  void anInvoiceAndAQueryAgreeOnTheLatestOfEqualTimes(String first, String second) {
    Shop shop = new Shop(Aggregation.LATEST, usd("unit: 1"));
    shop.use("acme", "2026-03-10", first, 9);
    shop.use("acme", "2026-03-10", first, 7);
    shop.use("acme", "2026-03-10", second, 3);

    assertThat(shop.lines("acme", "2026-03-10")).containsExactly("all 7 7.00");
    assertThat(
            shop.json(shop.driver.request("GET /api/v1/meters/tokens/query").body())
                .at("/data/0/value"))
        .hasToString("7");
  }

  @Test
  void anInvoiceHasTheFieldsOfItsPeriodAndItsEntriesAddUpToIt() {
    Shop shop = new Shop(SUM, usd("per: 1000, unit: '2.50'"));
    shop.use("acme", "2026-03-10", "large", 1002);
    shop.close("2026-04-01");
    shop.use("acme", "2026-03-11", "large", 2);
    shop.use("acme", "2026-03-12", "large", 996);
    shop.close("2026-04-01");
    assertThat(shop.invoice("acme", "2026-03-31"))
        .hasToString(
            """
            {"subject":"acme","from":"2026-03-01T00:00:00Z","to":"2026-04-01T00:00:00Z",\
            "currency":"USD","closed":true,"total":"5.00","lines":[{"meter":"tokens",\
            "groupBy":{"model":"large","region":""},"quantity":"2000","amount":"5.00"}]}""");
    assertThat(shop.driver.outbox())
        .extracting(LocalDriver.Entry::value)
        .containsExactly(
            "{\"quantity\":\"1002\",\"amount\":\"2.51\"}",
            "{\"quantity\":\"998\",\"amount\":\"2.49\"}");
    assertThat(shop.invoice("acme", "2026-04-01").toString())
        .endsWith("\"closed\":false,\"total\":\"0.00\",\"lines\":[]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          graduated: [{upTo: 10, unit: 3}, {upTo: 20, unit: 2}, {unit: 1}] | 19  | all 25 55.00
          graduated: [{upTo: 10, unit: 3}, {unit: 1}]                      | -8  | all -2 -6.00
          volume: [{upTo: 10, unit: 3}, {unit: 1}]                         | 4   | all 10 30.00
          volume: [{upTo: 10, unit: 3}, {unit: 1}]                         | 4.5 | all 10.5 10.50
          per: 5, package: 7                                               | 4   | all 10 14.00
          per: 5, package: 7                                               | 4.1 | all 10.1 21.00
          """)
  void tiersAndPackagesFillAcrossTheGroupsOfTheirPrice(String price, String more, String line) {
    Shop shop = new Shop(SUM, usd(price));
    shop.use("acme", "2026-03-10", "small", 6);
    shop.use("acme", "2026-03-20", "large", more);
    assertThat(shop.lines("acme", "2026-03-01")).containsExactly(line);
  }

  @Test
  void aLineIsRoundedOnceHalfUpToTheCurrencysMinorUnit() {
    String prices = usd("per: 3, unit: 1", "from: 2026-03-15, per: 6, unit: 1");
    Shop shop = new Shop(SUM, prices.replace("USD", "JPY"));
    shop.use("acme", "2026-03-10", "large", 1);
    shop.use("acme", "2026-03-20", "large", 1);
    assertThat(shop.lines("acme", "2026-03-01")).containsExactly("large 2 1");
  }

  @Test
  void tiersStartAndEndWithAPeriod() {
    Shop shop =
        new Shop(
            SUM,
            usd("unit: 1", "from: 2026-03-15, volume: [{unit: 2}]", "from: 2026-04-15, unit: 3"));
    List.of("03", "04", "05").forEach(month -> shop.use("acme", "2026-" + month + "-20", "m", 1));
    assertThat(shop.lines("acme", "2026-03-01")).containsExactly("m 1 1.00");
    assertThat(shop.lines("acme", "2026-04-01")).containsExactly("all 1 2.00");
    assertThat(shop.lines("acme", "2026-05-01")).containsExactly("m 1 3.00");
  }

  @Test
  void usageWithNoPriceIsListedAndFailsTheCloseUntilTheFileHasOne() {
    String large = "when: {model: large}, from: 2026-03-05, unit: 1";
    Shop shop = new Shop(SUM, usd(large));
    shop.use("acme", "2026-03-04", "large", 100);
    shop.use("acme", "2026-03-10", "large", 5);
    shop.use("acme", "2026-03-10", "new", 7);
    assertThatThrownBy(() -> shop.close("2026-04-01"))
        .hasMessageContainingAll("acme", "no price for {model=new|region=}");
    shop.driver.deploy(
        Shop.topology(SUM, usd(large, "when: {model: new}, from: 2026-04-01, unit: 2")));
    shop.close("2026-04-01");
    assertThat(shop.lines("acme", "2026-03-01")).containsExactly("large 5 5.00");
    assertThat(shop.invoice("acme", "2026-03-01").at("/unpriced/0/quantity").asText())
        .isEqualTo("7");
    assertThat(shop.driver.outbox().get(1).key()).contains("\"model=new|region=\",null,");
  }

  @Test
  void aLevelIsChargedInPeriodsWithNoReadingAndOnlyUntilNow() {
    Shop shop = new Shop(Aggregation.TIME_WEIGHTED, usd("unit: '0.01'"));
    shop.use("acme", "2026-03-31", "disk", 10);
    shop.close("2026-06-01");
    assertThat(shop.issued().values())
        .map(BigDecimal::toString)
        .containsExactly("1.20", "72.00", "74.40");
    assertThat(shop.lines("acme", "2026-06-20")).containsExactly("disk 240 2.40");
    assertThat(shop.lines("acme", "2026-07-20")).isEmpty();
  }

  @Test
  void backdatedTermsMoveTheMoneyWithNoRebuild() {
    Shop shop = new Shop(SUM, usd("unit: 1"));
    shop.use("acme", "2026-03-10", "large", 5);
    shop.close("2026-06-01");
    shop.customer("{'id':'acme','zone':'Asia/Kathmandu','anchorDay':25}");
    shop.customer(
        "{'id':'acme','zone':'Asia/Kathmandu','anchorDay':25,'since':'2026-01-01T00:00:00Z'}");
    shop.close("2026-06-01");
    shop.close("2026-06-01");
    assertThat(shop.issued())
        .isEqualTo(
            Map.of("acme 2026-02-24T18:15:00Z/2026-03-24T18:15:00Z USD", new BigDecimal("5.00")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",'since':'2026-06-15T00:00:00Z'"})
  void theFirstTermsOfASubjectThatHasBeenInvoicedChangeNoPeriodThatHasBegun(String since) {
    Shop shop = new Shop(SUM, usd("graduated: [{upTo: 10, unit: 0}, {unit: 1}]"));
    for (String subject : List.of("acme", "bolt")) {
      String month = subject.equals("acme") ? "03" : "06";
      shop.use(subject, "2026-" + month + "-01", "large", 8);
      shop.use(subject, "2026-" + month + "-25", "large", 8);
    }
    shop.close("2026-06-01");

    shop.customer("{'id':'acme','anchorDay':20" + since + "}");
    shop.customer("{'id':'bolt','anchorDay':20" + since + "}");
    shop.close("2026-06-01");

    assertThat(shop.driver.outbox()).hasSize(1);
    assertThat(shop.issued()).isEqualTo(Map.of(MARCH + "USD", new BigDecimal("6.00")));
    assertThat(shop.lines("acme", "2026-03-01")).containsExactly("all 16 6.00");
    assertThat(List.of("2026-06-25", "2026-07-01", "2026-07-20"))
        .map(day -> shop.invoice("acme", day).get("to").asText())
        .containsExactly("2026-07-01T00:00:00Z", "2026-07-20T00:00:00Z", "2026-08-20T00:00:00Z");
    assertThat(shop.invoice("bolt", "2026-06-01").get("from").asText())
        .isEqualTo("2026-05-20T00:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBackdatedLimitMovesNoPeriod(boolean termsComeFirst) {
    Shop shop =
        new Shop(SUM, usd("unit: 1") + "limits: [{name: free, meter: tokens, perPeriod: 10}]");
    if (termsComeFirst) {
      shop.customer("{'id':'acme','anchorDay':20,'since':'2026-03-20T00:00:00Z'}");
    }
    shop.use("acme", "2026-03-10", "large", 5);
    shop.close("2026-06-01");
    if (!termsComeFirst) {
      shop.customer("{'id':'acme','anchorDay':20}");
    }

    shop.customer("{'id':'acme','limits':{'free':20},'since':'2026-01-01T00:00:00Z'}");
    shop.close("2026-06-01");

    assertThat(shop.driver.outbox()).hasSize(1);
    String event = shop.event("acme", "2026-03-10", "large", 1);
    assertThat(shop.driver.request("POST /limits/free/admit", Map.of(), event).body())
        .contains("\"left\":\"14\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'anchorDay':5", "'zone':'Asia/Tokyo'"})
  void termsThatAreDatedBeforeAllOthersMoveNoEarlierPeriod(String field) {
    Shop shop = new Shop(SUM, usd("unit: 1"));
    shop.customer("{'id':'acme','anchorDay':20,'since':'2026-05-20T00:00:00Z'}");
    shop.use("acme", "2026-01-10", "large", 5);
    shop.close("2026-06-01");

    shop.customer("{'id':'acme',%s,'since':'2026-03-01T00:00:00Z'}".formatted(field));
    shop.close("2026-06-01");

    assertThat(shop.driver.outbox()).hasSize(1);
    assertThat(shop.invoice("acme", "2026-01-10").get("to").asText())
        .isEqualTo("2026-01-20T00:00:00Z");
    assertThat(shop.invoice("acme", "2026-04-10").get("to").asText())
        .isEqualTo(field.contains("zone") ? "2026-04-19T15:00:00Z" : "2026-05-05T00:00:00Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'anchorDay':20      | 'zone':'UTC'  | 2026-02-01
          'anchorDay':20      | 'zone':'UTC'  | 2026-04-01
          'zone':'Asia/Tokyo' | 'anchorDay':1 | 2026-02-01
          """)
  void aBackdatedFieldTakesNoOtherBackIntoTimesThatWereInvoicedWithoutIt(
      String first, String backdated, String since) {
    Shop shop = new Shop(SUM, usd("unit: 1"));
    shop.use("acme", "2026-03-10", "large", 5);
    shop.use("acme", "2026-05-10", "large", 7);
    shop.close("2026-06-01");

    shop.customer("{'id':'acme',%s}".formatted(first));
    shop.customer("{'id':'acme',%s,'since':'%sT00:00:00Z'}".formatted(backdated, since));
    shop.close("2026-06-01");

    assertThat(shop.driver.outbox()).hasSize(2);
    assertThat(shop.invoice("acme", "2026-08-10").get("to").asText())
        .isEqualTo(first.contains("zone") ? "2026-08-31T15:00:00Z" : "2026-08-20T00:00:00Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'anchorDay':20      | 'anchorDay':1 | 2026-03-01
          'anchorDay':25      | 'anchorDay':1 | 2026-02-01
          'zone':'Asia/Tokyo' | 'zone':'UTC'  | 2026-03-01
          """)
  void firstTermsThatAreTakenBackFromBeforeTheFirstInvoiceLeaveIt(
      String first, String backdated, String since) {
    Shop shop = new Shop(SUM, usd("graduated: [{upTo: 10, unit: 0}, {unit: 1}]"));
    shop.use("acme", "2026-03-10", "large", 8);
    shop.use("acme", "2026-03-28", "large", 8);
    shop.close("2026-06-01");

    shop.customer("{'id':'acme',%s}".formatted(first));
    shop.customer("{'id':'acme',%s,'since':'%sT00:00:00Z'}".formatted(backdated, since));
    shop.close("2026-06-01");

    assertThat(shop.issued()).isEqualTo(Map.of(MARCH + "USD", new BigDecimal("6.00")));
    assertThat(shop.driver.outbox()).hasSize(1);
  }

  @Test
  void aMonthThatBackdatedTermsShareWithTheDefaultChangesNoOtherPeriod() {
    Shop shop = new Shop(SUM, usd("unit: 1"));
    shop.customer("{'id':'acme','zone':'Europe/London','anchorDay':20}");
    shop.customer("{'id':'acme','anchorDay':1,'since':'2025-11-01T00:00:00Z'}");
    shop.use("acme", "2026-01-10", "large", 5);
    shop.use("acme", "2026-04-10", "large", 7);
    shop.close("2026-06-01");
    shop.close("2026-06-01");

    assertThat(shop.driver.outbox()).hasSize(2);
    assertThat(List.of("2025-08-10", "2026-04-10"))
        .map(day -> shop.invoice("acme", day).get("to").asText())
        .containsExactly("2025-08-19T23:00:00Z", "2026-04-30T23:00:00Z");
  }

  @Test
  void firstTermsMoveNoIssuedPeriodThoughTheyAgreeWithTheEarliest() {
    Shop shop = new Shop(SUM, usd("unit: 1"));
    shop.customer("{'id':'bolt','zone':'Europe/London'}");
    for (String subject : List.of("acme", "bolt")) {
      shop.use(subject, "2026-01-10", "large", 5);
      shop.use(subject, "2026-04-10", "large", 7);
    }
    shop.close("2026-06-01");

    shop.customer("{'id':'acme','zone':'Europe/London'}");
    shop.close("2026-06-01");

    assertThat(shop.driver.outbox()).hasSize(4);
    assertThat(List.of("acme", "bolt"))
        .map(subject -> shop.invoice(subject, "2026-04-10").get("to").asText())
        .containsExactly("2026-05-01T00:00:00Z", "2026-04-30T23:00:00Z");
  }

  @Test
  void aDeployChangesAnIssuedPeriodOnlyWithANewRevision() {
    Shop shop = new Shop(SUM, usd("unit: 1"));
    shop.use("acme", "2026-03-10", "large", 5);
    shop.close("2026-04-20");
    for (String changed :
        List.of(
            usd("unit: 2"),
            usd("unit: 1", "from: 2026-03-31, unit: 2"),
            usd("unit: 1").replace("USD", "EUR"),
            "")) {
      assertThatThrownBy(() -> shop.driver.deploy(Shop.topology(SUM, changed)))
          .hasMessageContainingAll("2026-04-01", "revision to 2");
    }
    assertThatThrownBy(() -> shop.driver.deploy(Shop.topology(Aggregation.MAX, usd("unit: 1"))))
        .hasMessageContaining("the definition tokens");
    shop.driver.deploy(Shop.topology(SUM, usd("unit: '1.00'", "from: 2026-04-01, unit: 2")));
    shop.close("2026-04-20");
    assertThat(shop.driver.outbox()).hasSize(1);
    shop.driver.deploy(
        Shop.topology(Aggregation.COUNT, usd("unit: 3").replace("USD", "EUR") + "revision: 2"));
    shop.close("2026-04-20");
    assertThat(shop.issued()).isEqualTo(Map.of(MARCH + "EUR", new BigDecimal("3.00")));
  }

  @Test
  void aMeterThatChangesAfterItsEventsHaveExpiredTakesNoInvoiceBack() {
    Shop shop = new Shop(SUM, usd("unit: 1") + "history: 100d");
    shop.use("acme", "2026-03-10", "large", 5);
    shop.close("2026-04-01");
    shop.clock.advance(Duration.ofDays(120));
    shop.use("acme", "2026-08-10", "large", 7);
    shop.driver.deploy(
        Shop.topology(Aggregation.MAX, usd("unit: 1") + "history: 100d\nrevision: 2"));
    assertThatThrownBy(() -> shop.close("2026-09-01")).hasMessageContaining("may be too low");
    shop.driver.close(Instant.parse("2026-09-01T00:00:00Z"), true);
    shop.close("2026-09-01");
    assertThat(shop.issued().values()).map(BigDecimal::toString).containsExactly("5.00", "7.00");
    assertThat(shop.driver.request("GET /invoices/acme?period=2026-03-01").body())
        .contains("409", "complete only from");
  }

  @Test
  void aMeterThatIsChangedBackAfterEventsHaveExpiredGivesNoShortInvoice() {
    String file = usd("unit: 1") + "history: 100d\nrevision: ";
    Shop shop = new Shop(SUM, file + 1);
    shop.use("acme", "2026-05-10", "large", 5);
    shop.driver.deploy(Shop.topology(Aggregation.MAX, file + 1));
    shop.use("acme", "2026-05-11", "large", 7);
    shop.close("2026-06-01");
    shop.clock.advance(Duration.ofDays(150));
    shop.use("acme", "2026-09-10", "large", 3);

    shop.driver.deploy(Shop.topology(SUM, file + 2));
    shop.driver.close(Instant.parse("2026-10-01T00:00:00Z"), true);

    assertThat(shop.driver.request("GET /invoices/acme?period=2026-05-01").body())
        .contains("409", "complete only from");
    assertThat(shop.issued().values()).map(BigDecimal::toString).containsExactly("7.00", "3.00");
  }

  @Test
  void anEventThatAPricedMeterCannotReadFailsTheCloseUntilItIsCancelled() {
    Shop shop = new Shop(SUM, usd("unit: 1"));
    shop.use("acme", "2026-03-10", "large", 5);
    shop.use("acme", "2026-03-11", "large", "many");
    assertThat(shop.invoice("acme", "2026-03-01").at("/unread/0/events").asInt()).isEqualTo(1);
    assertThatThrownBy(() -> shop.close("2026-04-01"))
        .hasMessageContainingAll("acme", "$.n is not a number");
    assertThat(shop.issued()).isEqualTo(Map.of(MARCH + "USD", new BigDecimal("5.00")));
    shop.driver.cancel(shop.driver.events("acme").get(1).ref());
    shop.close("2026-04-01");
    assertThat(shop.invoice("acme", "2026-03-01").has("unread")).isFalse();
  }

  @Test
  void anEventAtTheLimitsOfTimeAndLengthIsInvoiced() {
    Shop shop = new Shop(SUM, usd("unit: 1"));
    String longest = "s".repeat(450);
    shop.customer("{'id':'%s','zone':'America/Caracas','anchorDay':25}".formatted(longest));
    shop.use(longest, "2000-01-01T00:00:00Z", "m".repeat(280), 3);
    shop.use(longest, "2026-03-10", "m".repeat(490), 5);
    shop.close("2026-04-01");
    assertThat(shop.issued().values()).map(BigDecimal::toString).containsExactly("3.00", "5.00");
  }

  @Test
  void aFileThatAsksForItClosesByItself() {
    Shop shop = new Shop(SUM, usd("unit: 1") + "closeAfter: 3d");
    shop.use("acme", "2026-05-10", "large", 5);
    assertThat(shop.issued()).isEmpty();
    shop.clock.advance(Duration.ofDays(2));
    assertThat(shop.issued()).hasSize(1);
  }

  @Test
  void anEraseTakesTheLinesAndCreditsNothing() {
    Shop shop = new Shop(SUM, usd("unit: 1"));
    shop.use("acme", "2026-03-10", "#".repeat(150), 5);
    shop.close("2026-04-01");
    assertThat(shop.issued()).hasSize(1);
    shop.driver.erase("acme");
    shop.close("2026-04-01");
    assertThat(shop.driver.outbox()).isEmpty();
  }

  @Test
  void pagesHaveEachSubjectOnceAndAHeldCallerSeesOnlyItsOwn() {
    Shop shop = new Shop(SUM, usd("unit: 1"));
    List<String> subjects = IntStream.range(1000, 1250).mapToObj(i -> "s" + i).toList();
    shop.driver.feed(
        "events", subjects.stream().map(one -> shop.event(one, "2026-03-10", "m", 1)).toList());
    List<String> listed = new ArrayList<>();
    for (String cursor = ""; cursor != null; ) {
      JsonNode page =
          shop.json(shop.driver.request("GET /invoices?period=2026-03-01" + cursor).body());
      listed.addAll(page.findValuesAsText("subject"));
      cursor = page.hasNonNull("cursor") ? "&cursor=" + page.get("cursor").asText() : null;
    }
    assertThat(listed).isEqualTo(subjects);
    String own =
        shop.driver.requestAs("s1001", "GET /invoices?period=2026-03-01", Map.of(), "").body();
    assertThat(shop.json(own).findValuesAsText("subject")).containsExactly("s1001");
    assertThat(shop.driver.requestAs("s1001", "GET /invoices/s1002", Map.of(), "").status())
        .isEqualTo(403);
    assertThat(shop.driver.requestAs("s1001", "GET /invoices?subject=s1002", Map.of(), "").status())
        .isEqualTo(403);
    assertThat(shop.driver.request("GET /invoices?subject=a%2Fb").body()).contains("\"a/b\"");
    assertThat(shop.driver.request("GET /invoices/s1002?period=March").body())
        .contains("400", "such as 2026-03-15");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          when: {model: a}, unit: 1  | when: {region: b}, unit: 1  | {model=a} and for {region=b} tie
          unit: 1                    | unit: 2                     | ties with an earlier price
          unit: 1                    | when: {size: a}, unit: 1    | has no group 'size'
          unit: 1                    | unit: 1, package: 1         | exactly one of
          unit: 1                    | per: 0, unit: 1             | more than 0
          unit: 1                    | from: 2026-02-30, unit: 1   | no day 2026-02-30
          unit: 1                    | volume: [{upTo: 5, unit: 1}]| The last tier
          unit: 1                    | volume: [{unit: 1}, {unit: 2}] | needs an upTo
          """)
  void aWrongPriceIsRefusedWithItsLine(String first, String second, String message) {
    assertThatThrownBy(() -> Shop.topology(SUM, usd(first, second)))
        .hasMessageContaining(message)
        .hasMessageFindingMatch("(?i)line [56]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"per", "from", "when"})
  void aPriceWithABlankFieldIsRefused(String field) {
    String prices = "currency: USD\nprices:\n  - meter: tokens\n    unit: 1\n    " + field + ":\n";

    assertThatThrownBy(() -> Shop.topology(SUM, prices))
        .hasMessageContainingAll("Line 7", field, "is empty");
  }

  @Test
  void aMoreSpecificPriceSettlesATieIfItHoldsAsEarly() {
    String[] tied = {"when: {model: a}, unit: 1", "when: {region: ''}, unit: 2"};
    String both = "when: {model: a, region: ''}, ";
    Shop shop = new Shop(SUM, usd(tied[0], tied[1], both + "unit: 3"));
    shop.use("acme", "2026-03-10", "a", 1);
    assertThat(shop.lines("acme", "2026-03-01")).containsExactly("a 1 3.00");
    assertThatThrownBy(
            () -> Shop.topology(SUM, usd(tied[0], tied[1], both + "from: 2026-01-01, unit: 3")))
        .hasMessageContaining("tie");
  }

  @Test
  void theMostPricesThatAFileMayHaveAreKeptWithTheirClose() {
    String[] prices =
        IntStream.range(0, 5000)
            .mapToObj(i -> "when: {model: m%d}, unit: %d".formatted(i, i))
            .toArray(String[]::new);
    Shop shop = new Shop(SUM, usd(prices));
    shop.use("acme", "2026-03-10", "m4999", 1);
    shop.close("2026-04-01");
    shop.driver.close(Instant.parse("2026-05-01T00:00:00Z"));
    assertThat(shop.issued()).isEqualTo(Map.of(MARCH + "USD", new BigDecimal("4999.00")));
  }
}
