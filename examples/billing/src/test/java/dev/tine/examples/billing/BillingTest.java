package dev.tine.examples.billing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.tine.testing.FaultSimulation;
import dev.tine.testing.LocalDriver;
import dev.tine.testing.ManualClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BillingTest {
  private static final String PERIOD = "acme 2026-02-28";

  private static final Instant ACMES_END = Instant.parse("2026-03-30T22:00:00Z");

  private static final List<String> DATED = List.of("tokens", "used", "users", "days");

  private final ManualClock clock = new ManualClock(Instant.parse("2026-06-10T00:00:00Z"));
  private final LocalDriver driver = new LocalDriver(new Billing().topology(), clock);

  @BeforeEach
  void feedTheSample() throws IOException {
    driver.feed("customers", sample("customers"));
    driver.feed("events", sample("events"));
  }

  @Test
  void theSampleGivesTheRepliesInTheReadme() {
    assertThat(driver.deadLetters()).isEmpty();
    assertThat(driver.drpc("tokens", PERIOD)).isEqualTo("[[\"large\",12],[null,7]]");
    assertThat(driver.drpc("users", PERIOD)).isEqualTo("[[2]]");
    assertThat(driver.drpc("gb-hours", PERIOD)).isEqualTo("[[\"1114.5\"]]");
    assertThat(driver.drpc("chart", "acme 2026-03-01T00:00:00+01:00 2026-03-02T00:00:00+01:00"))
        .isEqualTo("[[\"2026-03-01\",19]]");
  }

  @Test
  void aPeriodStartsAtTheCustomersMidnightOnTheAnchorDayOrTheLastOfTheMonth() {
    driver.feed("customers", customer("zed", "Asia/Tokyo", 31));
    driver.feed(
        "events",
        tokens("a", "zed", "2026-02-27T23:59:59+09:00", 1, "u"),
        tokens("b", "zed", "2026-02-28T00:00:00+09:00", 2, "u"),
        tokens("c", "zed", "2026-03-30T23:59:59+09:00", 4, "u"),
        tokens("d", "zed", "2026-03-31T00:00:00+09:00", 8, "u"));

    assertThat(List.of("2026-01-31", "2026-02-28", "2026-03-31"))
        .map(period -> driver.drpc("tokens", "zed " + period))
        .containsExactly("[[null,1]]", "[[null,6]]", "[[null,8]]");
  }

  @Test
  void aCopyThatDiffersOnlyInTracingIsDroppedAndAnyOtherIsADeadLetter() {
    String event = tokens("a", "acme", "2026-03-01T10:05:00Z", 4, "u1");
    String other = tokens("a", "acme", "2026-03-01T10:05:00Z", 250, "u1");

    driver.feed("events", with(event, "\"traceparent\":\"one\""));
    driver.feed("events", event, with(event, "\"traceparent\":\"two\",\"tracestate\":\"a=b\""));
    assertThat(driver.deadLetters()).isEmpty();
    driver.feed("events", other, with(event, "\"region\":\"eu\""));

    assertThat(driver.deadLetters())
        .hasSize(2)
        .allMatch(letter -> letter.cause().contains("other content"));
    assertThat(driver.drpc("tokens", PERIOD)).isEqualTo("[[\"large\",12],[null,11]]");
  }

  @Test
  void anEventWithAMistypedYearIsADeadLetter() {
    String event = tokens("a", "acme", "2062-03-01T10:05:00Z", 4, "u1");

    driver.feed("events", event);

    assertThat(driver.deadLetters()).map(LocalDriver.DeadLetter::record).containsExactly(event);
  }

  @Test
  void usersAreCountedPastWhatOneValueCouldHold() {
    driver.feed(
        "events",
        IntStream.range(0, 6_000)
            .mapToObj(n -> tokens("n" + n, "acme", "2026-03-02T00:00:00Z", 1, "%040d".formatted(n)))
            .toList());

    assertThat(driver.drpc("users", PERIOD)).isEqualTo("[[6002]]");
  }

  @Test
  void aNewAnchorDayChangesNoPeriodThatHasBegunAndOneUserCountsOnce() {
    driver.close(ACMES_END);
    driver.feed("events", tokens("a", "acme", "2026-06-09T00:00:00Z", 1, "u"));
    driver.feed("customers", customer("acme", "Europe/Berlin", 10));
    driver.feed(
        "events",
        tokens("b", "acme", "2026-06-11T00:00:00Z", 2, "u"),
        tokens("c", "acme", "2026-07-20T00:00:00Z", 4, "u"));
    driver.close(ACMES_END);

    assertThat(figures(PERIOD)).isEqualTo("[[\"large\",12],[null,7]] [[2]] [[\"1114.5\"]]");
    assertThat(figures("acme 2026-05-31")).isEqualTo("[[null,3]] [[1]] [[\"1080\"]]");
    // The ten days up to 10 July go with the month that follows them.
    assertThat(figures("acme 2026-06-30")).isEqualTo("[[null,4]] [[1]] [[\"1476\"]]");
    assertThat(figures("acme 2026-08-10")).isEqualTo("[] [[0]] [[\"1116\"]]");
    assertThat(entries("invoice-gb-hours", "acme")).containsExactly("\"646.5\"", "\"1114.5\"");
    assertThat(DATED).allMatch(state -> driver.dryRun(state).isEmpty());
  }

  @Test
  void theChartsDaysAreTheCustomersOwn() {
    driver.feed("customers", customer("zed", "Asia/Kolkata", 1));
    driver.feed(
        "events",
        tokens("a", "zed", "2026-05-31T23:45:00+05:30", 1, "u"),
        tokens("b", "zed", "2026-06-01T00:15:00+05:30", 2, "u"));

    assertThat(driver.drpc("chart", "zed 2026-06-01T00:00:00+05:30 2026-07-01T00:00:00+05:30"))
        .isEqualTo("[[\"2026-06-01\",2]]");
  }

  @Test
  void aQuotaCountsForThePeriodsThatEndUnderIt() {
    driver.feed("events", tokens("a", "acme", "2026-06-09T00:00:00Z", 9, "u"));

    driver.feed("customers", customer("acme", "Europe/Berlin", 31));

    assertThat(entries("quota", "acme")).containsExactly("9");
  }

  @ParameterizedTest
  @CsvSource({"1000,799,800", "7,5,6", "1,0,1"})
  void theQuotaIsNearFromEightyPercentOn(long quota, long under, long at) {
    Terms terms = new Terms("UTC", 1, quota);

    assertThat(terms.isNearQuota(under)).isFalse();
    assertThat(terms.isNearQuota(at)).isTrue();
  }

  @Test
  void whatCannotBeBilledIsADeadLetterWithItsCause() {
    String time = "2026-03-01T10:00:00Z";
    driver.feed("customers", customer("x", "Europe/Berlni", 1), customer("y", "UTC", 32));
    driver.feed(
        "events",
        tokens("a", "nobody", time, 1, "u"),
        event("b", "token", "acme", time, "{}"),
        event("c", "tokens", "acme", time, "{\"tokens\":1}"),
        event("d", "storage", "acme", time, "{}"));

    assertThat(driver.deadLetters())
        .map(LocalDriver.DeadLetter::cause)
        .satisfiesExactlyInAnyOrder(
            cause -> assertThat(cause).contains("Europe/Berlni"),
            cause -> assertThat(cause).contains("anchor day"),
            cause -> assertThat(cause).contains("no customer 'nobody'"),
            cause -> assertThat(cause).contains("'tokens' or 'storage'"),
            cause -> assertThat(cause).contains("no 'user'"),
            cause -> assertThat(cause).contains("no 'gb'"));
    assertThat(driver.drpc("tokens", PERIOD)).isEqualTo("[[\"large\",12],[null,7]]");
  }

  @ParameterizedTest
  @CsvSource({
    "tokens,acme",
    "users,acme March",
    "gb-hours,acme 2026-03-01",
    "chart,acme 2026-03-01"
  })
  void wrongArgumentsAreTheCallersFault(String function, String args) {
    assertThatIllegalArgumentException().isThrownBy(() -> driver.drpc(function, args));
  }

  @Test
  void theQuotaGivesOneEntryOverAllModels() {
    driver.feed("events", tokens("a", "acme", "2026-03-02T00:00:00Z", 780, "u"));
    assertThat(entries("quota", "acme")).isEmpty();

    driver.feed("events", tokens("b", "acme", "2026-03-02T00:00:00Z", 1, "u"));
    driver.feed("events", tokens("c", "acme", "2026-03-02T00:00:00Z", 1, "u"));

    assertThat(entries("quota", "acme")).containsExactly("800");
  }

  @Test
  void aLateEventCountsInItsOwnPeriodAndTheNextCloseAdjustsTheInvoice() {
    driver.close(ACMES_END);
    driver.feed("events", tokens("a", "acme", "2026-03-02T00:00:00Z", 3, "late"));
    driver.close(ACMES_END);

    assertThat(entries("invoice", "acme")).containsExactly("5", "12", "7", "3");
    assertThat(entries("invoice-users", "acme")).containsExactly("1", "2", "1");
    assertThat(figures(PERIOD)).isEqualTo("[[\"large\",12],[null,10]] [[3]] [[\"1114.5\"]]");
    assertThat(figures("acme 2026-03-31")).isEqualTo("[] [[0]] [[\"1080\"]]");
    for (String state : List.of("tokens", "used", "users", "days", "hours", "storage")) {
      assertThat(driver.dryRun(state)).as(state).isEmpty();
    }
  }

  @Test
  void aLateReadingHoldsFromItsOwnTime() {
    driver.feed("customers", customer("zed", "UTC", 1));
    driver.feed("events", reading("a", "2026-03-01", 1), reading("b", "2026-03-20", 1));
    driver.close(Instant.parse("2026-03-25T00:00:00Z"));

    driver.feed("events", reading("c", "2026-03-10", 100));

    assertThat(driver.drpc("gb-hours", "zed 2026-03-01")).isEqualTo("[[\"24504\"]]");
    driver.close(Instant.parse("2026-04-01T00:00:00Z"));
    assertThat(entries("invoice-gb-hours", "zed")).containsExactly("\"24504\"");
  }

  @Test
  void aCancelCorrectsEveryStateAtOnceAlsoAfterAClose() {
    List<LocalDriver.Event> events = driver.events("acme");
    driver.close(ACMES_END);

    assertThat(driver.cancel(events.get(0).ref())).isEmpty();
    assertThat(driver.cancel(events.get(3).ref())).isEmpty();
    driver.close(ACMES_END);

    assertThat(figures(PERIOD)).isEqualTo("[[\"large\",12],[null,0]] [[1]] [[\"0\"]]");
    assertThat(driver.drpc("chart", "acme 2026-03-01T00:00:00+01:00 2026-05-01T00:00:00Z"))
        .isEqualTo("[[\"2026-03-01\",12]]");
    assertThat(entries("invoice", "acme")).containsExactly("5", "12", "7", "-7");
    assertThat(entries("invoice-users", "acme")).containsExactly("1", "2", "-1");
    assertThat(entries("invoice-gb-hours", "acme"))
        .containsExactly("\"646.5\"", "\"-646.5\"", "\"1114.5\"", "\"-1114.5\"");
  }

  @Test
  void aCancelWorksOnceTheHistoryHasBegunToForget() {

    clock.advance(Duration.ofDays(401));
    String today = clock.instant().toString();
    driver.feed("events", tokens("a", "bolt", today, 1, "u1"), tokens("b", "bolt", today, 2, "u2"));

    driver.cancel(driver.events("bolt").get(0).ref());

    assertThat(driver.drpc("users", "bolt 2027-07-01")).isEqualTo("[[1]]");
    assertThat(driver.drpc("users", "bolt 2026-03-01")).isEqualTo("[[1]]");
  }

  @Test
  void aClosedPeriodThatMovesToAnotherZoneIsBilledOnce() {
    driver.feed("customers", customer("zed", "UTC", 1));
    driver.feed(
        "events",
        tokens("a", "zed", "2026-03-15T00:00:00Z", 500, "u"),
        reading("b", "2026-03-31", 1));
    driver.close(Instant.parse("2026-04-01T00:00:00Z"));
    Instant may = Instant.parse("2026-05-01T00:00:00Z");

    driver.feed(
        "customers",
        with(customer("zed", "America/New_York", 1), "\"since\":\"2026-01-01T00:00:00Z\""));
    assertThatIllegalStateException()
        .isThrownBy(() -> driver.close(may))
        .withMessageContaining(String.join(", ", DATED));
    DATED.forEach(driver::rebuild);
    driver.close(may);

    assertThat(entries("invoice", "zed")).containsExactly("500", "-500", "500");
    assertThat(entries("invoice", "acme")).as("another customer").containsExactly("5", "12", "7");
    assertThat(entries("invoice-users", "zed")).containsExactly("1", "-1", "1");
    assertThat(entries("invoice-gb-hours", "zed")).containsExactly("\"24\"", "\"-24\"", "\"28\"");
  }

  @Test
  void termsThatAreBackdatedPastTheHistorysEndLoseAndDoubleNothing() {
    driver.feed("customers", customer("zed", "UTC", 1), customer("yan", "UTC", 25));
    for (String customer : List.of("zed", "yan")) {
      driver.feed(
          "events",
          tokens(customer + 1, customer, "2026-06-09T00:00:00Z", 1, "u"),
          tokens(customer + 2, customer, "2026-06-27T00:00:00Z", 10, "u"),
          tokens(customer + 3, customer, "2026-07-02T00:00:00Z", 100, "u"));
    }
    // The history is now whole from 20 June on.
    clock.advance(Duration.ofDays(410));
    String since = "\"since\":\"2026-01-01T00:00:00Z\"";
    driver.feed(
        "customers",
        with(customer("zed", "UTC", 25), since),
        with(customer("yan", "UTC", 1), since));

    for (int round = 0; round < 2; round++) {
      driver.rebuild("tokens");

      assertThat(
              List.of(
                  "zed 2026-06-01",
                  "zed 2026-06-25",
                  "yan 2026-05-25",
                  "yan 2026-06-01",
                  "yan 2026-07-01"))
          .map(period -> driver.drpc("tokens", period))
          .containsExactly(
              "[[null,11]]", "[[null,100]]", "[[null,1]]", "[[null,10]]", "[[null,100]]");
    }
  }

  @Test
  void theManualsJavaIsThisExamplesOwn() throws IOException {
    String source =
        Files.readString(Path.of("src/main/java/dev/tine/examples/billing/Billing.java"));
    List<String> snippets =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(Files.readString(Path.of("../../docs/billing.md")))
            .results()
            .map(found -> found.group(1))
            .toList();

    assertThat(snippets)
        .isNotEmpty()
        .allSatisfy(
            snippet ->
                assertThat(source.replaceAll("\\s", "")).contains(snippet.replaceAll("\\s", "")));
  }

  @Test
  void anEraseLeavesTheCustomerInNoState() {
    driver.erase("acme");

    for (String state :
        List.of("customers", "tokens", "used", "users", "days", "hours", "storage")) {
      assertThat(driver.state(state).toString()).as(state).doesNotContain("acme");
    }
    assertThat(driver.events("acme")).isEmpty();
    assertThat(driver.drpc("tokens", "bolt 2026-03-01")).isEqualTo("[[\"small\",85]]");
  }

  @Test
  void faultsChangeNoFigure() throws IOException {
    FaultSimulation.check(
        new Billing()::topology,
        Map.of("customers", sample("customers"), "events", sample("events")),
        50,
        Instant.parse("2026-03-15T00:00:00Z"));
  }

  private String figures(String period) {
    return String.join(
        " ",
        driver.drpc("tokens", period),
        driver.drpc("users", period),
        driver.drpc("gb-hours", period));
  }

  private List<String> entries(String name, String customer) {
    return driver.outbox().stream()
        .filter(entry -> entry.name().equals(name) && entry.key().contains(customer))
        .map(LocalDriver.Entry::value)
        .toList();
  }

  private static List<String> sample(String stream) throws IOException {
    return Files.readAllLines(Path.of("sample", stream + ".jsonl"));
  }

  private static String customer(String id, String zone, int anchorDay) {
    return "{\"id\":\"%s\",\"zone\":\"%s\",\"anchorDay\":%d,\"quota\":10}"
        .formatted(id, zone, anchorDay);
  }

  private static String tokens(String id, String customer, String time, int tokens, String user) {
    String data = "{\"tokens\":%d,\"user\":\"%s\"}".formatted(tokens, user);
    return event(id, "tokens", customer, time, data);
  }

  private static String reading(String id, String day, int gb) {
    return event(id, "storage", "zed", day + "T00:00:00Z", "{\"gb\":" + gb + "}");
  }

  private static String with(String event, String attributes) {
    return "{" + attributes + "," + event.substring(1);
  }

  private static String event(String id, String type, String customer, String time, String data) {
    return """
        {"specversion":"1.0","source":"api","id":"%s","type":"%s","subject":"%s","time":"%s","data":%s}"""
        .formatted(id, type, customer, time, data);
  }
}
