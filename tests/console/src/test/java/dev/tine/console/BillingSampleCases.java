package dev.tine.console;

import static dev.tine.console.Browser.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads what {@link BillingSample} has sent, and changes nothing. */
@ResourceLock("billing")
abstract class BillingSampleCases extends ConsoleCase {
  BillingSampleCases(Brand brand) {
    super(brand, "billing");
  }

  /** The customer, period, model and value of each row of {@code tokens}. */
  private List<String> rows() {
    return page.strings(
        """
        return [...document.querySelectorAll('#keys tbody tr')].map(row =>
            [...row.cells].slice(0, 3).concat(row.querySelector('code')).map(e => e.textContent).join(' '));
        """);
  }

  @Test
  void aSearchPassesAKeyWithAnEmptyPart() {
    browse("tokens", "acme");
    soon(
        () ->
            assertThat(rows())
                .containsExactly(
                    "acme 2026-01-31 large 5",
                    "acme 2026-02-28 large 12",
                    "acme 2026-02-28 null 7"));
    assertThat(page.texts("#legend li")).containsExactly("acme · large", "acme · null");

    page.type("#search", "bolt");
    assertThat(rows()).containsExactly("bolt 2026-03-01 small 85");
    page.click("#browse button");
    soon(() -> assertThat(rows()).containsExactly("bolt 2026-03-01 small 85"));

    page.type("#search", "null");
    page.click("#keys button");
    shows("#total", "Readers see 7 at txid ");
  }

  @Test
  void aMonthFindsThePeriodsThatItNamesAndNotThoseThatEndInIt() {
    browse("tokens", "acme 2026-02");

    soon(
        () ->
            assertThat(rows())
                .containsExactly("acme 2026-02-28 large 12", "acme 2026-02-28 null 7"));
  }

  @Test
  void everyStateCanBeSearched() {
    for (String state : page.texts("#browsed option")) {
      browse(state, "acme");

      shows("#keys-note", state + " has ");
      assertThat(page.texts("#keys td:first-child")).as(state).containsOnly("acme");
      assertNoNumberIsBroken();
      assertNothingScrollsSideways();
    }
  }

  @Test
  void eightPeriodsAreOneSeriesWithALabelForEachBarAndGapsBetween() {
    browse("tokens", "octo");

    soon(() -> assertThat(page.texts("#legend li")).containsExactly("octo · large"));
    assertThat(
            page.strings(
                """
                const bars = [...document.querySelectorAll('#bars rect')];
                return [...document.querySelectorAll('#bars .window')].map(label => {
                  const x = label.getCTM().e;
                  const bar = bars.find(bar => Math.abs(bar.getBBox().x + bar.getBBox().width / 2 - x) < 1);
                  return label.textContent + ' ' + (bar?.textContent.split(': ')[1] ?? 'gap');
                });
                """))
        .containsExactly(
            "2026-01-31 2469134",
            "2026-02-28 3703701",
            "2026-03-31 4938268",
            "2026-04-30 gap",
            "2026-05-31 7407402",
            "2026-06-30 8641969",
            "2026-07-31 9876536",
            "2026-08-31 gap",
            "2026-09-30 gap",
            "2026-10-31 13580237",
            "2026-11-30 14814804");
  }

  @ParameterizedTest
  @ValueSource(ints = {1280, 940, 390})
  void noNumberBreaksAcrossLines(int width) throws IOException {
    page.resize(width, 2400);
    browse("tokens", "octo");
    page.choose("#function", "chart");
    query("octo 2026-01-01T00:00:00Z 2027-01-01T00:00:00Z");
    listEvents("octo", "", "2026-04-30");
    shows("#keys", "14814804");
    page.click("#keys button");
    shows("#changes", "2469134");
    shows("#answer", "14814804");
    shows("#events", "4938268");

    page.run("scrollTo(0, 0)");
    page.photograph(own("billing-" + width + "-"));
    assertNoNumberIsBroken();
    assertNothingScrollsSideways();
  }

  @Test
  void aPeriodsNameListsTheEventsThatMakeItsTotalWithTheirAmountsInView() {
    listEvents("acme", "2026-02-28", "");

    shows("#events-asked", "Events of acme from 2026-02-27T23:00:00Z before 2026-03-30T22:00:00Z");
    assertThat(page.texts("#events .field:has(b)"))
        .contains("tokens 12", "tokens 7")
        .filteredOn(field -> field.startsWith("tokens"))
        .hasSize(2);
    assertThat(
            page.strings(
                """
                return [...document.querySelectorAll('#events summary')]
                    .filter(e => e.scrollWidth > e.clientWidth).map(e => e.innerText);
                """))
        .isEmpty();

    // Its last call came one second before this period's end, and on the day before in UTC.
    listEvents("acme", "2026-01-31", "2026-02-28");
    shows("#events-asked", "from 2026-01-30T23:00:00Z before 2026-02-27T23:00:00Z");
    assertThat(page.texts("#events .field"))
        .contains("gb 1.5", "tokens 5")
        .doesNotContain("tokens 12");
  }

  @Test
  void aPeriodWithNoUsageStartsWhereTheOneBeforeItEnds() {
    listEvents("bolt", "2026-03-01", "2026-04-01");

    shows("#events-asked", "from 2026-03-01T05:00:00Z before 2026-04-01T04:00:00Z");
    assertThat(page.texts("#events .field")).contains("tokens 85");
  }

  @Test
  void aDateThatNamesNoPeriodIsADayInUtcAndSaysSo() {
    listEvents("acme", "2026-02-10", "");

    shows("#events-asked", "from 2026-02-10T00:00:00Z before 2026-02-11T00:00:00Z. No key of acme");
    assertThat(page.texts("#events .field")).contains("gb 1.5").doesNotContain("tokens 5");

    listEvents("acme", "2026-02-30", "");
    shows("#events-note", "'from' must be a time");
  }

  @Test
  void anAmountShowsWithAllItsDigitsHoweverMuchComesBeforeIt() {
    assertThat(
            page.strings(
                """
                const padding = Array.from({length: 40}, (_, n) => `"f${n}":"${'x'.repeat(200)}"`);
                const record = `{${padding},"cost":{"net":0.10,"units":9007199254740993},"price":"1.50"}`;
                return import('/local/record.js').then(m =>
                    [...m.recordView(record).querySelectorAll('.field:has(b)')].map(e => e.textContent));
                """))
        .containsExactly("cost.net 0.10", "cost.units 9007199254740993", "price \"1.50\"");
  }
}
