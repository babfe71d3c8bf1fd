package dev.tine.console;

import static dev.tine.console.Browser.soon;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ResourceLock("metering")
abstract class MeteringCases extends ConsoleCase {
  private static final String MARKUP = "<img/src=x/onerror=alert(1)>&amp;";

  private static final String REPLAY = "tr:not(.resolved) [data-action=replay]";
  private static final String DISCARD = "tr:not(.resolved) [data-action=discard]";

  MeteringCases(Brand brand) {
    super(brand, "metering");
  }

  private String usage(String id, String customer, String meter, String time) {
    return """
        {"id":"%s","customer":"%s","meter":"%s","quantity":0.1,"user":"u","time":"%s"}"""
        .formatted(own(id), customer, meter, time);
  }

  @Test
  void noTwoStepsOfABranchingTopologyShareAPlace() {
    assertThat(
            page.strings(
                "return [...document.querySelectorAll('#graph g')].map(g => g.getAttribute('transform'))"))
        .hasSizeGreaterThan(15)
        .doesNotHaveDuplicates();
    assertThat(page.texts("#graph .state .label"))
        .containsExactly("totals", "seats", "ranking", "days");
  }

  @Test
  void theStreamsBranchesPassToTheLeftOfEveryFunction() {
    String lefts = "return [...document.querySelectorAll(arguments[0])].map(g => g.getCTM().e)";

    assertThat(page.strings(lefts, "#graph .drpc")).isEqualTo(page.strings(lefts, "#graph .state"));
  }

  @Test
  void markupInAKeyStaysTextInAnswersTablesChartsAndErrors() {
    String customer = own("a&b#c");
    send(usage("e1", customer, MARKUP, "2026-03-01T10:00:00Z"));

    query(customer + " 2026-03");
    shows("#answer", "[[\"" + MARKUP + "\",\"0.1\"]]");

    String key = "[\"" + customer + "\",\"2026-03\",\"" + MARKUP + "\"]";
    inspect(key);
    shows("#total", "Readers see \"0.1\" at txid ");
    page.type("#search", customer);
    page.click("#browse button");
    soon(
        () ->
            assertThat(page.texts("#keys td")).startsWith(customer, "2026-03", MARKUP, "\"0.1\""));
    assertThat(page.texts("#legend li")).containsExactly(customer + " · " + MARKUP);

    inspect(key.replace("2026-03", MARKUP));
    shows("#total", "'" + MARKUP + "'");
    assertThat(page.texts("img")).isEmpty();
  }

  @Test
  void aDeadLetterShowsAsTextAndCanBeReplayedAndDiscarded() {
    String record = usage("e2", "acme", "api", MARKUP);
    send(record);

    soon(() -> assertThat(page.texts("#letters code")).containsExactly(record));
    assertThat(page.text("#pending")).isEqualTo("1");
    assertThat(page.texts("img")).isEmpty();

    page.click("[data-action=discard]");
    page.question().dismiss();

    page.pressEnter(REPLAY);
    shows("#letters .resolved", "failed again");
    soon(() -> assertThat(pendingIds()).hasSize(1));
    assertThat(page.texts("#letters .resolved [aria-disabled=true]")).hasSize(2);
    assertThat(page.hasFocus(".resolved [data-action=replay]")).isTrue();

    page.click(DISCARD);
    page.question().accept();
    soon(() -> assertThat(page.texts(".outcome")).hasSize(2).contains("Discarded."));
    shows("#letters-note", "None is pending.");
    soon(() -> assertThat(page.text("#pending")).isEqualTo("0"));
  }

  @Test
  void aLettersButtonsAreBusyUntilTheReplyAndASecondPressDoesNothing() {
    send("broken");
    shows("#letters", "broken");
    holdBack("/dead-letters/");

    page.click(REPLAY);
    shows(".outcome", "Replaying");
    page.click(REPLAY);
    page.click(DISCARD);
    release();

    shows(".resolved .outcome", "failed again");
    soon(() -> assertThat(pendingIds()).hasSize(1));
    assertThat(page.text("#letters")).doesNotContain("Replayed", "Discarded", "Nothing");
    assertThat(page.text("#pending")).isEqualTo("1");
  }

  @ParameterizedTest
  @CsvSource({"replay, Nothing was counted", "discard, Nothing was discarded"})
  void aLetterThatIsNoLongerPendingIsNotReportedAsDone(String action, String said) {
    send("broken");
    shows("#letters", "broken");
    loseTheNextReplyTo("/dead-letters/replay");
    page.click(REPLAY);
    shows(".outcome.bad", "No reply came");

    page.click("tr:has(.outcome.bad) [data-action=" + action + "]");
    if (action.equals("discard")) {
      page.question().accept();
    }

    shows(".resolved .outcome", said);
    assertThat(page.texts("#letters .good")).isEmpty();
  }

  @Test
  void theWholeRecordOpensByKeyboard() {
    String record = usage("e3", "acme", "é".repeat(600), "the day before yesterday");
    post("/streams/usage", record);
    shows("#letters", "e3");

    page.pressEnter("#letters summary");

    soon(() -> assertThat(page.text("#letters pre")).isEqualTo(record));
    assertThat(page.text("#letters td")).matches("\\d\\d/\\d\\d/\\d{4}, \\d\\d:\\d\\d:\\d\\d");
  }

  @Test
  void everyLetterIsOnSomePageAlsoPastTheFirstPageOfTheRoute() {
    post(
        "/streams/usage",
        IntStream.range(0, 105)
            .mapToObj(
                n ->
                    usage("p" + n, "pager", "api", "2026-03-01T10:00:00Z")
                        + "\n"
                        + usage("bad" + n, "pager", "api", "never"))
            .collect(joining("\n")));
    Set<String> seen = new HashSet<>();

    for (int first = 1; first <= 101; first += 10) {
      shows("#letter-pages", "%d to %d of 105".formatted(first, Math.min(105, first + 9)));
      seen.addAll(pendingIds());
      page.pressEnter("#letter-pages button:last-child");
    }

    assertThat(seen).hasSize(105);
    assertThat(page.texts("#letter-pages [aria-disabled=true]")).containsExactly("Next");
  }

  @ParameterizedTest
  @ValueSource(ints = {390, 600})
  void aNarrowWindowShowsCausesAndButtonsWithoutScrollingSideways(int width) {
    page.resize(width, 900);
    send(
        usage("n" + width, "narrow", "api", "2026-03-01T10:00:00Z")
            + "\n"
            + usage("e4", "narrow", "api", "x".repeat(90)));
    inspect("[\"narrow\",\"2026-03\",\"api\"]");
    shows("#changes", "0.");
    shows("#letters", "time");

    page.run("document.querySelector('#letters').scrollIntoView()");

    assertThat(List.of("#letters [data-label=Cause]", REPLAY, DISCARD)).allMatch(page::isInView);
    assertNothingScrollsSideways();
  }

  @Test
  void everyFormIsAboveTheFoldOfALaptop() {
    page.resize(1280, 720);

    assertThat(List.of("#send", "#query", "#inspect", "#browse")).allMatch(page::isInView);
  }

  @Test
  void aResultNamesItsQuestionAndShowsWhileItIsLoading() {
    String args = own("asker") + " 2026-03";
    send(usage("e5", own("asker"), "api", "2026-03-01T10:00:00Z"));
    query(args);
    inspect("[\"" + own("asker") + "\",\"2026-03\",\"api\"]");
    shows("#answer", "0.1");
    shows("#total", "0.1");

    page.choose("#function", "seats");
    page.choose("#state", "ranking");
    assertThat(page.text("#asked")).isEqualTo("invoice(\"" + args + "\")");
    assertThat(page.text("#inspected")).startsWith("totals at ");

    holdBack("/drpc/");
    page.click("#query button");
    assertThat(page.texts("#asked, #answer"))
        .containsExactly("seats(\"" + args + "\")", "Loading…");
    release();
    shows("#answer", "[[1]]");
  }

  @Test
  void aWindowedStateHasABarForEachKeyInProportionToItsValue() {
    post(
        "/streams/usage",
        String.join(
            "\n",
            usage("c1", own("charted"), "api", "2026-01-01T10:00:00Z"),
            usage("c2", own("charted"), "api", "2026-02-01T10:00:00Z"),
            usage("c3", own("charted"), "api", "2026-02-02T10:00:00Z")));
    page.click("#browse button");

    page.type("#search", own("charted"));

    soon(
        () ->
            assertThat(page.texts("#bars title"))
                .containsExactly(
                    own("charted") + " · api in 2026-02: 0.2",
                    own("charted") + " · api in 2026-01: 0.1"));
    assertThat(
            page.strings(
                "return [...document.querySelectorAll('#bars rect')].map(r => Math.round(r.getBBox().height))"))
        .containsExactly("110", "55");
    assertThat(page.texts("#keys th")).startsWith("customer", "window", "meter");
  }

  @AfterEach
  void leaveNoDeadLetters() {
    if (stack != null) {
      assertNothingWasThrown();
      // This page has the stack's origin, and none of the mishaps that a test has arranged.
      page.open(stack.url() + "/local/console.css");
      page.run(
          """
          return (async () => {
            for (let ids; (ids = (await (await fetch('/dead-letters')).json()).items.map(l => l.id)).length; ) {
              await fetch('/dead-letters/discard', {method: 'POST', body: JSON.stringify({ids})});
            }
          })();
          """);
    }
  }

  private List<String> pendingIds() {
    return page.strings(
        "return [...document.querySelectorAll(arguments[0])].map(b => b.dataset.id)", REPLAY);
  }
}
