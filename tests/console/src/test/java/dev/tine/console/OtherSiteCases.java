package dev.tine.console;

import static dev.tine.console.Browser.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.openqa.selenium.WebDriverException;

/** What a page from another origin can do to the stack. */
@ResourceLock("wordcount")
abstract class OtherSiteCases extends ConsoleCase {
  private HttpServer otherSite;

  OtherSiteCases(Brand brand) {
    super(brand, "wordcount");
  }

  @BeforeEach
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

  @AfterEach
  void stopTheOtherSite() {
    otherSite.stop(0);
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
    assertRefused(() -> page.click("button"));

    openConsole();
    send(own("neighbour"));
    query("stranger " + own("neighbour"));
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
    assertRefused(() -> page.open(stack.url().replace("127.0.0.1", Browser.REBOUND)));
  }

  /** Chromium shows the reply. Firefox shows its own page for a server that sent an error. */
  private void assertRefused(Runnable navigation) {
    try {
      navigation.run();
    } catch (WebDriverException e) {
      assertThat(e).hasMessageContaining("about:neterror?e=serverError");
      openConsole();
      return;
    }
    soon(() -> assertThat(page.texts("body")).singleElement().asString().contains("403"));
  }

  private void openTheOtherSite() {
    page.open("http://127.0.0.1:" + otherSite.getAddress().getPort());
  }
}
