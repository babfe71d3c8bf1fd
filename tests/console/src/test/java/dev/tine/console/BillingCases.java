package dev.tine.console;

import static dev.tine.console.BillingSample.call;
import static dev.tine.console.Browser.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock("billing")
abstract class BillingCases extends ConsoleCase {
  private final YearMonth thisMonth = YearMonth.now(ZoneOffset.UTC);

  /** One test closes earlier months. The others send events from this time on. */
  private final Instant openTime = startOf(thisMonth.minusMonths(1));

  BillingCases(Brand brand) {
    super(brand, "billing");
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
    String customer = own("<img/src=x>&cursor=a");
    enrol(customer, 1_000);
    List<String> calls =
        IntStream.range(0, 12).mapToObj(n -> call(customer, openTime.plusSeconds(n), 1)).toList();
    post("/streams/events", String.join("\n", calls));

    listEvents(customer, "", "");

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
    enrol(own("cora"), 1_000);
    listEvents(own("cora"), "", "");
    shows("#events-note", "There is no such event.");

    post("/streams/events", call(own("cora"), openTime, 5));
    shows("#events", "applied");
    cancelTheFirstEvent();

    soon(() -> assertThat(page.texts("#events [data-label=Status]")).containsExactly("cancelled"));
  }

  private void cancelTheFirstEvent() {
    String ref = page.texts("#events [data-label=Ref]").get(0);
    post("/cancel?ref=" + page.run("return encodeURIComponent(arguments[0])", ref), "");
  }

  @Test
  void theOutboxListsAnEntryAndItsDelivery() {
    enrol(own("quinn"), 100);

    post("/streams/events", call(own("quinn"), openTime, 85));

    listEntries(own("quinn"));
    showsEntries("quota \\[\"" + own("quinn") + "\",.* 85 \\w+ delivered");
  }

  private void listEntries(String subject) {
    page.type("#entries-subject", subject);
    page.click("#find-entries button");
  }

  /** Takes a pattern for each row of the outbox. */
  private void showsEntries(String... rows) {
    soon(
        () ->
            assertThat(String.join("\n", page.texts("#outbox tbody tr")))
                .matches(String.join("\n", rows)));
  }

  @Test
  void aCloseShowsItsTimeAndALateEventStillAddsUpToItsPeriodsTotal() {
    boolean isFirst =
        page.run("return fetch('/status').then(r => r.json()).then(s => s.closedBefore)") == null;
    Instant closeTime = startOf(thisMonth.minusMonths(isFirst ? 3 : 2));
    enrol(own("fay"), 1_000);
    post(
        "/streams/events",
        call(own("fay"), closeTime.minusSeconds(1), 3) + call(own("fay"), openTime, 4));
    page.choose("#browsed", "used");
    page.type("#search", own("fay"));
    soon(() -> assertThat(page.texts("#keys td:nth-child(4)")).containsExactly("3", "4"));
    assertThat(page.text("header")).doesNotContain(isFirst ? "closed" : closeTime.toString());

    operate("/close?before=" + closeTime);

    shows("#closed", closeTime.toString());
    soon(() -> assertThat(page.texts("#keys td:nth-child(4)")).containsExactly("3 closed", "4"));
    String invoice = "invoice \\[\"" + own("fay") + "\",.* ";
    listEntries(own("fay"));
    String users = "invoice-users \\[\"" + own("fay") + "\",.* 1 \\w+ \\w+";
    showsEntries(invoice + "3 \\w+ \\w+", users);

    post("/streams/events", call(own("fay"), closeTime.minusSeconds(2), 40));
    listEvents(
        own("fay"), YearMonth.from(closeTime.atZone(ZoneOffset.UTC)).minusMonths(1) + "-01", "");
    soon(
        () ->
            assertThat(page.texts("#events b"))
                .as("with the late event")
                .containsExactly("40", "3"));
    assertThat(page.texts("#events [data-label=Stream]")).containsOnly("events");
    assertThat(page.texts("#events [data-label=Status]"))
        .containsExactly("applied, late", "applied");

    operate("/close?before=" + closeTime);

    showsEntries(invoice + "3 \\w+ \\w+", invoice + "40 adjusts the total to 43 \\w+ \\w+", users);
    soon(() -> assertThat(page.texts("#keys td:nth-child(4)")).containsExactly("43 closed", "4"));
  }

  @Test
  void aKeyThatHasOverflowedShowsItsErrorAndItsChangesUntilACancelMendsIt() {
    enrol(own("max"), 1_000);
    post("/streams/events", call(own("max"), openTime, Long.MAX_VALUE));
    post("/streams/events", call(own("max"), openTime.plusSeconds(1), 1));

    browse("hours", own("max"));
    shows("#keys .bad", own("max"));
    assertThat(page.text("#keys-note")).contains("in place of a value, and no bar: 1.");
    page.click("#keys button");
    shows("#total.bad", own("max"));
    assertThat(page.texts("#changes code")).containsExactly(Long.toString(Long.MAX_VALUE), "1");

    listEvents(own("max"), "", "");
    shows("#events", "applied");
    cancelTheFirstEvent();

    shows("#total", "Readers see 1 at txid ");
    soon(() -> assertThat(page.texts("#keys code")).containsExactly("1"));
  }

  @Test
  void twoPeriodsWithOneNameAreKeptApart() {
    String customer = own("moved");
    Instant time = openTime.plus(Duration.ofDays(3));
    enrol(customer, 1_000);
    post("/streams/events", call(customer, time, 5));
    post(
        "/streams/customers",
        """
        {"id":"%s","zone":"America/Lima","anchorDay":1,"quota":1000,"since":"2000-01-01T00:00:00Z"}"""
            .formatted(customer));
    post("/streams/events", call(customer, time.plusSeconds(1), 6));
    String inUtc = openTime + "/" + startOf(thisMonth);

    browse("used", customer);
    listEvents(customer, thisMonth.minusMonths(1) + "-01", "");

    soon(() -> assertThat(page.texts("#legend li")).hasSize(2));
    shows("#events-note", "Give " + inUtc + " or ");
    listEvents(customer, inUtc, "");
    soon(() -> assertThat(page.texts("#events b")).containsExactly("5", "6"));
  }

  @Test
  void aPhoneShowsEventsAndTheOutboxWithoutScrollingSideways() {
    page.resize(390, 900);
    enrol(own("pia"), 1);
    post("/streams/events", call(own("pia"), openTime, 1));

    listEvents(own("pia"), "", "");

    shows("#events", "applied");
    listEntries(own("pia"));
    showsEntries(".*" + own("pia") + ".*");
    assertNothingScrollsSideways();
  }
}
