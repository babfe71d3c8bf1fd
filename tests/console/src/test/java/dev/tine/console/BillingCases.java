package dev.tine.console;

import static dev.tine.console.Browser.soon;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BillingConsoleTest extends ConsoleCase {
  private final YearMonth thisMonth = YearMonth.now(ZoneOffset.UTC);

  /** One test closes all that ends by this time. The others send later events. */
  private final Instant closeTime = startOf(thisMonth.minusMonths(2));

  private final Instant openTime = startOf(thisMonth.minusMonths(1));

  BillingConsoleTest() {
    super("billing");
  }

  private static Instant startOf(YearMonth month) {
    return month.atDay(1).atStartOfDay(ZoneOffset.UTC).toInstant();
  }

  private void enrol(String customer, int quota) {
    post(
        "/streams/customers",
        """
        {"id":"%s","zone":"UTC","anchorDay":1,"quota":%d}"""
            .formatted(customer, quota));
  }

  private static String call(String customer, Instant time, int tokens) {
    return """
        {"specversion":"1.0","source":"%1$s","id":"%2$s","type":"tokens","subject":"%1$s",\
        "time":"%2$s","data":{"model":"large","tokens":%3$d,"user":"u"}}"""
        .formatted(customer, time, tokens);
  }

  private void listEvents(String subject) {
    page.type("#subject", subject);
    page.click("#find-events button");
  }

  /** Asks for an operation until it is done, as its command does. */
  private void operate(String path) {
    soon(
        () ->
            assertThat(
                    page.run(
                        "return fetch(arguments[0], {method: 'POST'}).then(r => r.json()).then(r => r.done)",
                        path))
                .isEqualTo(true));
  }

  @Test
  void aSubjectsEventsArePagedBoundedAndShownAsText() {
    String customer = "<img/src=x>&cursor=a";
    enrol(customer, 1_000);
    List<String> calls =
        IntStream.range(0, 12).mapToObj(n -> call(customer, openTime.plusSeconds(n), 1)).toList();
    post("/streams/events", String.join("\n", calls));

    listEvents(customer);

    shows("#events-pages", "1 to 10 of 12");
    assertThat(page.text("#events-asked")).isEqualTo("Events of " + customer);
    page.pressEnter("#events summary");
    assertThat(page.text("#events pre")).isEqualTo(calls.get(0));
    assertThat(page.texts("img")).isEmpty();
    page.pressEnter("#events-pages button:last-child");
    shows("#events-pages", "11 to 12 of 12");

    page.type("#from", openTime.plusSeconds(3).atOffset(ZoneOffset.ofHours(2)).toString());
    page.type("#to", openTime.plusSeconds(5).toString());
    page.click("#find-events button");
    soon(
        () ->
            assertThat(page.texts("#events [data-label=Time]"))
                .containsExactly(
                    openTime.plusSeconds(3).toString(), openTime.plusSeconds(4).toString()));

    page.type("#to", "tomorrow");
    page.click("#find-events button");
    shows("#events-note", "'to' must be a time");
    assertThat(page.texts("#events td")).isEmpty();
  }

  @Test
  void aListOfEventsFollowsASendAndACancel() {
    enrol("cora", 1_000);
    listEvents("cora");
    shows("#events-note", "There is no such event.");

    post("/streams/events", call("cora", openTime, 5));
    shows("#events", "applied");
    post("/cancel?ref=" + page.run("return encodeURIComponent(arguments[0])", ref()), "");

    soon(() -> assertThat(page.texts("#events [data-label=Status]")).containsExactly("cancelled"));
  }

  private String ref() {
    return page.texts("#events [data-label=Ref]").get(0);
  }

  @Test
  void theOutboxListsAnEntryAndItsDelivery() {
    enrol("quinn", 100);

    post("/streams/events", call("quinn", openTime, 85));

    soon(
        () ->
            assertThat(page.texts("#outbox tbody tr"))
                .anyMatch(row -> row.matches("quota \\[\"quinn\",.* 85 \\w+ delivered")));
  }

  @Test
  void aCloseShowsItsTimeAndMarksTheKeysThatAreFinal() {
    enrol("fay", 1_000);
    post("/streams/events", call("fay", closeTime.minusSeconds(1), 3) + call("fay", openTime, 4));
    page.choose("#browsed", "used");
    page.type("#search", "fay");
    soon(() -> assertThat(page.texts("#keys td:nth-child(4)")).containsExactly("3", "4"));
    assertThat(page.text("header")).doesNotContain("final");

    operate("/close?before=" + closeTime);

    shows("#closed", closeTime.toString());
    soon(() -> assertThat(page.texts("#keys td:nth-child(4)")).containsExactly("3 final", "4"));
    shows("#outbox", "invoice");
  }

  @Test
  void aRebuildThatWasCutShortShowsItsProgressUntilItIsRunAgain() {
    enrol("rex", 1_000);
    post(
        "/streams/events",
        IntStream.range(0, 3)
            .mapToObj(n -> call("rex", openTime.plusSeconds(n), 1))
            .collect(joining("\n")));
    assertThat(page.text("#operation-panel")).isEmpty();

    post("/local/kill", "");
    page.run("return fetch('/rebuild/hours', {method: 'POST'}).then(r => r.status)");

    shows("#operation", "Rebuild of hours");
    assertThat(page.text("#progress")).contains("replaying the history", "Records replayed: ");
    operate("/rebuild/hours");
    soon(() -> assertThat(page.text("#operation-panel")).isEmpty());
  }

  @Test
  void aPhoneShowsEventsAndTheOutboxWithoutScrollingSideways() {
    page.resize(390, 900);
    enrol("pia", 1);
    post("/streams/events", call("pia", openTime, 1));

    listEvents("pia");

    shows("#events", "applied");
    shows("#outbox", "pia");
    assertNothingScrollsSideways();
  }
}
