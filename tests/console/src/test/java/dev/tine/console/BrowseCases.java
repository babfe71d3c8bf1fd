package dev.tine.console;

import static dev.tine.console.Browser.soon;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Reading, searching and charting a state's keys. */
@ResourceLock("wordcount")
abstract class BrowseCases extends ConsoleCase {
  BrowseCases(Brand brand) {
    super(brand, "wordcount");
  }

  @Test
  void aStatesKeysAreListedWithTheirValuesAndCanBeSearchedPagedAndInspected() {
    String nut = own("nut");
    post(
        "/streams/sentences",
        IntStream.rangeClosed(1, 1_025).mapToObj(n -> nut + n).collect(joining(" "))
            + " "
            + nut
            + 1025);
    page.click("#browse button");

    page.type("#search", nut.toUpperCase(Locale.ROOT));
    shows("#key-pages", "1 to 10 of 1,025");
    page.pressEnter("#key-pages button:last-child");
    shows("#key-pages", "11 to 20 of 1,025");
    assertThat(page.texts("#keys td:first-child")).startsWith(nut + 11, nut + 12).hasSize(10);
    assertThat(page.hasFocus("#key-pages button:last-child")).isTrue();

    page.type("#search", nut + 1025);
    soon(() -> assertThat(page.texts("#keys td")).containsExactly(nut + 1025, "2", "Inspect"));
    assertThat(page.text("#chart")).as("a chart of a state without windows").isEmpty();
    page.click("#keys button");
    shows("#total", "Readers see 2 at txid ");
  }

  /** The page is handed an export of twelve pages, which a real one has at 12,000 keys. */
  @Test
  void aStateThatIsReadOnlyInPartSaysSoAndCanBeReadOn() {
    page.run(
        """
        const real = fetch;
        window.fetch = async (path, options) => {
          const n = Number(path.split("/export?cursor=")[1]);
          return Number.isNaN(n) ? real(path, options)
              : Response.json({items: [{key: "k" + n, value: n + (window.added ?? 0)}], cursor: n < 11 ? `${n + 1}` : null});
        };
        """);

    page.click("#browse button");
    shows("#keys-note", "Only 10 keys of counts have been read");
    page.click("#more-keys");

    shows("#keys-note", "counts has 12 keys.");
    assertThat(page.text("#more-keys")).isEmpty();

    page.run("window.added = 100");
    post("/streams/sentences", own("hazel"));
    soon(() -> assertThat(page.texts("#keys td")).startsWith("k0", "100"));
    assertThat(page.text("#keys-note")).isEqualTo("counts has 12 keys.");
  }

  @Test
  void aTableIsStillKeptUpToDateAfterASlowRead() {
    String word = own("snail");
    post("/streams/sentences", word);
    page.type("#search", word);
    page.run(
        """
        const real = fetch;
        window.fetch = async (path, options) => {
          if (path.includes('/export')) {
            window.fetch = real;
            await new Promise(resolve => setTimeout(resolve, 2100));
          }
          return real(path, options);
        };
        document.querySelector('#browse button').click();
        """);
    shows("#keys-note", "was slow");

    post("/streams/sentences", word);

    soon(() -> assertThat(page.texts("#keys td")).containsExactly(word, "2", "Inspect"));

    // On a busy machine a real read may be slow too.
    page.run(
        """
        const real = fetch;
        window.fetch = async (path, options) => path.includes('/export')
            ? Response.json({items: [], cursor: null}) : real(path, options);
        """);
    post("/streams/sentences", word);

    soon(() -> assertThat(page.text("#keys-note")).contains("0 keys").doesNotContain("slow"));
  }

  /** The page is handed a key with a number for a part, which no stack sends. */
  @Test
  void keysThatCannotBeShownLeaveNoOldRows() {
    page.run(
        """
        const real = fetch;
        window.fetch = async (path, options) => path.includes('/export')
            ? Response.json({items: [{key: 7, value: 1}], cursor: null}) : real(path, options);
        """);
    post("/streams/sentences", own("acorn"));

    shows("#keys-note", "These keys cannot be shown.");
    assertThat(page.texts("#keys td")).isEmpty();
    assertThat(page.strings("return thrown.splice(0)")).isNotEmpty();
  }

  @Test
  void aWordThatIsAWholeKeyPicksItOutAndAStarFindsTheRest() {
    String cust = own("cust");
    post(
        "/streams/sentences",
        IntStream.range(1, 200).mapToObj(n -> cust + "-" + n).collect(joining(" ")));
    page.click("#browse button");

    page.type("#search", cust + "-1");
    shows("#keys-note", "The search finds 1. End a word with * to find the other 110,");
    assertThat(page.texts("#keys td:first-child")).containsExactly(cust + "-1");

    page.type("#search", cust + "-1*");
    shows("#keys-note", "The search finds 111.");
  }

  @Test
  void aSearchIgnoresCaseAndAccentsUnlessItIsQuoted() {
    List<String> keys =
        List.of(
            "Café",
            "Cafe\u0301 Noir",
            "CAFE",
            "Straße",
            "Łódź",
            "Ørsted",
            "İzmir",
            "a.c",
            "か",
            "が");

    assertThat(found(keys, "cafe")).containsExactly("Café", "CAFE");
    assertThat(found(keys, "caf")).containsExactly("Café", "Cafe\u0301 Noir", "CAFE");
    assertThat(found(keys, "noir café")).containsExactly("Cafe\u0301 Noir");
    assertThat(found(keys, "\"Café\"")).containsExactly("Café");
    assertThat(found(keys, "“Café Noir”")).containsExactly("Cafe\u0301 Noir");
    assertThat(found(keys, "\"cafe n")).containsExactly("Cafe\u0301 Noir");
    assertThat(found(keys, "\"Caf\"")).isEmpty();
    assertThat(found(keys, "strasse")).containsExactly("Straße");
    assertThat(found(keys, "lodz")).containsExactly("Łódź");
    assertThat(found(keys, "orsted")).containsExactly("Ørsted");
    assertThat(found(keys, "izmir")).containsExactly("İzmir");
    assertThat(found(keys, ".")).containsExactly("a.c");
    assertThat(found(keys, "か")).containsExactly("か");
    assertThat(found(keys, " ")).isEqualTo(keys);
  }

  private List<String> found(List<String> keys, String search) {
    return page.strings(
        """
        const [keys, text] = arguments;
        return import('/local/search.js').then(m => m.search(keys, key => [key], text).found);
        """,
        keys,
        search);
  }

  @Test
  void aChartHasASlotForEachEmptyWindowOfEveryForm() {
    assertThat(slots("2023", "2026")).isEqualTo("2023 2024 2025 2026");
    assertThat(slots("2025-Q4", "2026-Q2")).isEqualTo("2025-Q4 2026-Q1 2026-Q2");
    assertThat(slots("2025-11", "2026-02")).isEqualTo("2025-11 2025-12 2026-01 2026-02");
    assertThat(slots("2026-02-27", "2026-03-02"))
        .isEqualTo("2026-02-27 2026-02-28 2026-03-01 2026-03-02");
    assertThat(slots("2026-03-02", "2026-03-16")).isEqualTo("2026-03-02 2026-03-09 2026-03-16");
    assertThat(slots("2026-01-30", "2026-03-30")).isEqualTo("2026-01-30 2026-02-28 2026-03-30");
    assertThat(slots("2026-03-01T10:30:00Z", "2026-03-01T11:30:00Z", "2026-03-01T13:30:00Z"))
        .endsWith("T11:30:00Z 2026-03-01T12:30:00Z 2026-03-01T13:30:00Z");
    assertThat(slots("2020-01", "2026-01")).isEqualTo("2020-01 … 2026-01");
    assertThat(slots("2026-03-01T10:30:00Z")).isEqualTo("2026-03-01T10:30:00Z");
    assertThat(
            slots(IntStream.range(1990, 2020).mapToObj(Integer::toString).toArray(String[]::new)))
        .startsWith("1996 ")
        .endsWith(" 2019");
  }

  private String slots(String... windows) {
    return (String)
        page.run(
            """
            const items = arguments[0].map(window => ({key: ['a', window], value: 1}));
            return import('/local/series.js')
                .then(m => m.arrange({keyParts: ['key', 'window']}, items, items).slots.join(' '));
            """,
            List.of(windows));
  }
}
