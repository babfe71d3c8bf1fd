package dev.tine.console;

import static dev.tine.console.Browser.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class MeteringConsoleTest extends ConsoleCase {
  private static final String MARKUP = "<img/src=x/onerror=alert(1)>&amp;";

  MeteringConsoleTest() {
    super("metering");
  }

  private static String usage(String id, String customer, String meter, String time) {
    return """
        {"id":"%s","customer":"%s","meter":"%s","quantity":0.1,"user":"u","time":"%s"}"""
        .formatted(id, customer, meter, time);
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
  void markupInAKeyStaysTextInAnswersSuggestionsAndErrors() {
    send(usage("e1", "a&b#c", MARKUP, "2026-03-01T10:00:00Z"));

    query("a&b#c 2026-03");
    shows("#answer", "[[\"" + MARKUP + "\",\"0.1\"]]");

    String key = "[\"a&b#c\",\"2026-03\",\"" + MARKUP + "\"]";
    inspect(key);
    shows("#total", "Readers see \"0.1\".");
    soon(
        () ->
            assertThat(
                    page.strings(
                        "return [...document.querySelector('#keys').options].map(o => o.value)"))
                .isEqualTo(List.of(key)));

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

    List<String> first = letterIds();
    page.click("[data-action=replay]");
    shows("#resolved", "failed again");
    soon(() -> assertThat(letterIds()).hasSize(1).isNotEqualTo(first));

    page.click("[data-action=discard]");
    page.question().accept();
    shows("#resolved", "Discarded.");
    shows("#letters-note", "None.");
    assertThat(page.text("#pending")).isEqualTo("0");
  }

  private List<String> letterIds() {
    return page.strings(
        "return [...document.querySelectorAll('[data-action=replay]')].map(b => b.dataset.id)");
  }
}
