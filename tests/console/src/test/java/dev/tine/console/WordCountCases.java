package dev.tine.console;

import static dev.tine.console.Browser.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class WordCountConsoleTest extends ConsoleCase {
  private static final double ZERO_RATE = 25;

  private HttpServer otherSite;

  WordCountConsoleTest() {
    super("wordcount");
  }

  @BeforeAll
  void serveAnotherSite() throws IOException {
    byte[] html = "<!doctype html><title>Another site</title><body>".getBytes(UTF_8);
    otherSite = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    otherSite.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, html.length);
            exchange.getResponseBody().write(html);
          }
        });
    otherSite.start();
  }

  @AfterAll
  void stopTheOtherSite() {
    otherSite.stop(0);
  }

  @Test
  void drawsEveryStepWithNothingFromElsewhere() {
    assertThat(page.texts("#graph .label"))
        .containsExactly(
            "sentences",
            "each",
            "counts",
            "words",
            "each",
            "stateQuery",
            "filterNull",
            "aggregate");
    assertThat(page.texts("#graph .lookup")).hasSize(1);
    assertThat(page.strings("return performance.getEntriesByType('resource').map(e => e.name)"))
        .isNotEmpty()
        .allMatch(url -> url.startsWith(stack.url() + "/"));
  }

  @Test
  void aSendMovesTheAnswerTheCountsAndTheRate() {
    long before =
        Long.parseLong(
            page.run("return fetch('/status').then(r => r.json()).then(s => s.records)")
                .toString());
    query("cow moon");
    shows("#answer", "[[0]]");
    soon(() -> assertThat(trend()).containsOnly(ZERO_RATE));

    send("the cow jumped over the moon\nanother cow");

    shows("#sent", "applied 2, duplicates 0, dead letters 0");
    shows("#answer", "[[3]]");
    soon(() -> assertThat(page.text("#records")).isEqualTo(Long.toString(before + 2)));
    assertThat(page.texts("#lanes li")).anyMatch(lane -> lane.matches("lane \\d+ [1-9]\\d* \\w+"));
    assertThat(trend()).contains(ZERO_RATE).anyMatch(y -> y < ZERO_RATE);
  }

  /** How far each point of the rate's line is from the top of its box. */
  private List<Double> trend() {
    return page
        .strings("return [...document.querySelector('#trend polyline').points].map(p => p.y)")
        .stream()
        .map(Double::valueOf)
        .toList();
  }

  @Test
  void aKilledBatchCountsNothingUntilItsReplayCountsItOnce() {
    send("apple");
    query("apple");
    inspect("apple");
    shows("#answer", "[[1]]");

    page.type("#lines", "apple apple pear");
    page.click("#send-and-kill");

    shows("#sent", "Ingest was killed");
    shows("#cells", "not committed");
    shows("#lanes", "open");
    assertThat(page.text("#total")).startsWith("Readers see 1.");
    assertThat(page.text("#answer")).isEqualTo("[[1]]");

    send("fig");
    openConsole();
    query("apple");
    inspect("apple");
    shows("#unfinished", "apple apple pear");

    page.click("[data-batch=replay]");

    shows("#sent", "applied 1, duplicates 0");
    shows("#answer", "[[3]]");
    // If the kill came before the receipt, the replay may take another lane. The dead one's cell
    // then stays until that lane is next used, and the sentence goes on to say that it does not
    // count.
    soon(() -> assertThat(page.text("#total")).startsWith("Readers see 3."));
    assertThat(page.text("#cells")).containsPattern("(?<!not )committed");
    assertThat(page.texts("#unfinished td")).isEmpty();
  }

  @Test
  void aKillThatFindsNoBatchSparesTheNextOne() {
    page.type("#lines", " ");
    page.click("#send-and-kill");
    shows("#sent", "ingest was not killed");

    send("plum");

    shows("#sent", "applied 1");
  }

  @Test
  void sendingAgainAfterALostReplyAndAnotherSendCountsOnce() {
    loseTheNextReplyTo("/streams/");
    page.type("#lines", "quince");
    page.click("#send-now");
    shows("#sent", "No reply came");
    send("medlar");

    send("quince");

    shows("#sent", "applied 0, duplicates 1");
    query("quince");
    shows("#answer", "[[1]]");
  }

  @Test
  void aBatchWhoseReplyWasLostStaysOnOfferUntilItIsGivenUp() {
    loseTheNextReplyTo("/streams/");
    page.type("#lines", "sloe");
    page.click("#send-now");
    shows("#unfinished", "sloe");

    page.click("[data-batch=give-up]");
    page.question().dismiss();
    openConsole();
    shows("#unfinished", "sloe");
    page.pressEnter("[data-batch=give-up]");
    page.question().accept();

    shows("#sent", "given up");
    assertThat(page.hasFocus("#sent")).isTrue();
    openConsole();
    assertThat(page.texts("#unfinished td")).isEmpty();
  }

  @Test
  void aDoubleClickOrASecondPressOfSendCountsOnce() {
    page.type("#lines", "damson");
    page.doubleClick("#send-now");
    shows("#sent", "applied 1");
    page.pressEnter("#send-now");

    send("greengage");
    query("damson");
    shows("#answer", "[[1]]");
  }

  @Test
  void aBusyButtonIgnoresPressesAndKeepsTheFocus() {
    holdBack("/streams/");
    page.type("#lines", "lime");
    page.pressEnter("#send-now");
    shows("#sent", "Sending");
    page.pressEnter("#send-now");

    assertThat(page.texts("#send [aria-disabled=true]")).hasSize(2);
    release();
    shows("#sent", "applied 1, duplicates 0");
    assertThat(page.hasFocus("#send-now")).isTrue();
    query("lime");
    shows("#answer", "[[1]]");
  }

  @Test
  void aTopologyWithNoHistoryAndNoOutboxHasNoPanelsForThem() {
    assertThat(page.text("main")).doesNotContain("Events", "Outbox");
  }

  @Test
  void anUnknownKeyIsCalledSo() {
    inspect("never-sent");

    shows("#total", "There is no such key.");
    assertThat(page.text("#inspected")).isEqualTo("counts at never-sent");
  }

  @Test
  void oneFailedRefreshDoesNotStopALiveQuery() {
    query("olive");
    shows("#answer", "[[0]]");
    loseTheNextReplyTo("/drpc/");

    post("/streams/sentences", "olive");

    shows("#answer", "[[1]]");
  }

  @Test
  void aSuspendedStackIsReportedInViewUntilItAnswersAgain() throws IOException {
    page.resize(1280, 500);
    query("peach");
    shows("#answer", "[[0]]");
    page.run("scrollTo(0, document.body.scrollHeight)");
    assertThat(page.isInView("h1")).isFalse();

    stack.signal("STOP");
    try {
      shows("#notice", "does not answer. The grey figures are from");
      assertThat(page.isInView("#notice")).isTrue();
      assertThat(opacities()).isNotEmpty().doesNotContain("1");
    } finally {
      stack.signal("CONT");
    }

    soon(() -> assertThat(page.text("#notice")).isEmpty());
    post("/streams/sentences", "peach");
    shows("#answer", "[[1]]");
    soon(() -> assertThat(opacities()).containsOnly("1"));
  }

  private List<String> opacities() {
    return page.strings(
        "return [...document.querySelectorAll('.live')].map(e => getComputedStyle(e).opacity)");
  }

  @Test
  void thePageRecoversFullyWhenTheStackIsStartedAgain() throws IOException {
    send("cherry");
    stack.close();
    shows("#notice", "does not answer");
    query("cherry");
    inspect("cherry");
    shows("#answer", "does not answer");

    stack = Up.example("wordcount", URI.create(stack.url()).getPort());

    shows("#answer", "[[0]]");
    shows("#total", "no such key");
    shows("#keys-note", "counts has 0 keys.");
    soon(() -> assertThat(page.text("body")).doesNotContain("does not answer"));
    send("cherry");
    shows("#answer", "[[1]]");
  }

  @Test
  void aStatesKeysAreListedWithTheirValuesAndCanBeSearchedPagedAndInspected() {
    post(
        "/streams/sentences",
        IntStream.rangeClosed(1, 1_025).mapToObj(n -> "nut" + n).collect(joining(" "))
            + " nut1025");
    page.click("#browse button");

    page.type("#search", "NUT");
    shows("#key-pages", "1 to 10 of 1,025");
    page.pressEnter("#key-pages button:last-child");
    shows("#key-pages", "11 to 20 of 1,025");
    assertThat(page.texts("#keys td:first-child")).startsWith("nut11", "nut12").hasSize(10);
    assertThat(page.hasFocus("#key-pages button:last-child")).isTrue();

    page.type("#search", "nut1025");
    soon(() -> assertThat(page.texts("#keys td")).containsExactly("nut1025", "2", "Inspect"));
    assertThat(page.text("#chart")).as("a chart of a state without windows").isEmpty();
    page.click("#keys button");
    shows("#total", "Readers see 2.");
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
              : Response.json({items: [{key: "k" + n, value: n}], cursor: n < 11 ? `${n + 1}` : null});
        };
        """);

    page.click("#browse button");
    shows("#keys-note", "Only 10 keys of counts have been read");
    page.click("#more-keys");

    shows("#keys-note", "counts has 12 keys. Read at");
    assertThat(page.text("#more-keys")).isEmpty();
  }

  @Test
  void aTotalPastTwoToThe53KeepsItsDigits() {
    assertThat(
            page.run(
                """
                window.fetch = async () => new Response('[[9007199254740993]]');
                return import('/local/api.js').then(api => api.call('')).then(JSON.stringify);
                """))
        .isEqualTo("[[9007199254740993]]");
  }

  @Test
  void anotherSiteCanNeitherSendNorKillNorRead() {
    openTheOtherSite();

    // These need no preflight, so the browser sends them. Some say that their origin is "null".
    page.run(
        """
        const [stack] = arguments;
        const post = (path, referrerPolicy) =>
          fetch(stack + path, { method: 'POST', mode: 'no-cors', body: 'stranger', referrerPolicy });
        return Promise.all(['/streams/sentences', '/local/kill'].flatMap(
          path => [post(path, 'origin'), post(path, 'no-referrer')]));
        """,
        stack.url());
    assertThat(
            page.run(
                "return fetch(arguments[0]).then(() => 'read', () => 'refused')",
                stack.url() + "/status"))
        .isEqualTo("refused");
    page.run(
        """
        document.body.innerHTML =
          '<form method="post" enctype="text/plain"><input name="stranger "><button>Go</button></form>';
        document.forms[0].action = arguments[0];
        """,
        stack.url() + "/streams/sentences");
    page.click("button");
    soon(() -> assertThat(page.texts("body")).singleElement().asString().contains("403"));

    openConsole();
    send("neighbour");
    query("stranger neighbour");
    shows("#answer", "[[1]]");
  }

  @Test
  void anotherSiteCannotFrameTheConsole() {
    openTheOtherSite();

    page.run(
        """
        const frame = Object.assign(document.createElement('iframe'), { src: arguments[0] });
        return new Promise(loaded => { frame.onload = () => loaded(); document.body.append(frame); });
        """,
        stack.url());

    page.enterFrame();
    assertThat(page.texts("#send-and-kill")).isEmpty();
  }

  /** A request that needs no preflight would do its work even if its reply could not be read. */
  @Test
  void anotherSiteCannotReachTheQueues() {
    List<String> sqs =
        page.strings("return fetch('/local/stack').then(r => r.json()).then(s => [s.sqs])");
    openTheOtherSite();

    assertThat(
            page.strings(
                """
                return Promise.all(arguments[0].map(url => fetch(url, {
                  method: 'POST',
                  mode: 'no-cors',
                  body: new URLSearchParams({ Action: 'ListQueues' }),
                }).then(() => 'answered', () => 'refused')));
                """,
                sqs))
        .containsExactly("refused");
  }

  @Test
  void anotherSiteCannotCallTheEmulators() {
    List<String> urls =
        page.strings(
            "return fetch('/local/stack').then(r => r.json()).then(s => [s.dynamodb, s.kinesis])");
    List<String> calls = List.of("DynamoDB_20120810.ListTables", "Kinesis_20131202.ListStreams");
    openTheOtherSite();

    assertThat(
            page.strings(
                """
                const [urls, calls] = arguments;
                return Promise.all(urls.map((url, i) => fetch(url, {
                  method: 'POST',
                  body: '{}',
                  headers: { 'Content-Type': 'application/x-amz-json-1.' + i, 'X-Amz-Target': calls[i] },
                }).then(() => 'answered', () => 'refused')));
                """,
                urls,
                calls))
        .containsExactly("refused", "refused");
  }

  @Test
  void aNameThatIsReboundToLoopbackGetsNoConsole() {
    page.open(stack.url().replace("127.0.0.1", Browser.REBOUND));

    assertThat(page.text("body")).contains("403");
  }

  private void openTheOtherSite() {
    page.open("http://127.0.0.1:" + otherSite.getAddress().getPort());
  }

  /** The page is handed a status, because a source that was really held would stay so for all. */
  @Test
  void aHeldSourceShowsWithItsCauseAsText() {
    assertThat(page.text("#holds")).isEmpty();

    page.run(
        """
        const real = fetch;
        const held = [{source: "arn:aws:sqs:us-east-1:0:till", shard: null, stream: "sentences",
                       since: "2026-03-15T10:00:00Z", until: null, cause: "<img src=x> fails."}];
        window.fetch = async (path, options) => {
          const reply = await real(path, options);
          return path === "/status" ? Response.json({...(await reply.json()), held}) : reply;
        };
        """);

    shows("#holds", "<img src=x> fails.");
    assertThat(page.texts("#held td")).contains("till", "sentences", "someone acts");
    assertThat(page.text("#held")).contains("/03/2026");
  }
}
