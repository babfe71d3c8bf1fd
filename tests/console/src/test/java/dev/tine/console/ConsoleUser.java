package dev.tine.console;

import static dev.tine.console.Browser.soon;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.extension.ExtendWith;

/** What a user does on the console's page, and the mishaps that can befall its requests. */
@ExtendWith(Shared.Resolver.class)
abstract class ConsoleUser {
  Browser page;
  Up stack;

  void openConsole() {
    page.open(stack.url());
    page.run(
        """
        window.thrown = [];
        addEventListener('error', e => thrown.push(e.message));
        addEventListener('unhandledrejection', e => thrown.push(String(e.reason)));
        """);
    soon(() -> assertThat(page.text("#name")).isNotEmpty());
  }

  void assertNothingWasThrown() {
    assertThat(page.strings("return window.thrown ?? []")).isEmpty();
  }

  /** Looks at where each run of digits is drawn, in the whole page. */
  void assertNoNumberIsBroken() {
    assertThat(
            page.strings(
                """
                const texts = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
                const broken = [];
                while (texts.nextNode()) {
                  for (const found of texts.currentNode.data.matchAll(/\\b\\d+(\\.\\d+)?\\b/g)) {
                    const range = new Range();
                    range.setStart(texts.currentNode, found.index);
                    range.setEnd(texts.currentNode, found.index + found[0].length);
                    const lines = new Set([...range.getClientRects()].filter(r => r.width).map(r => r.top));
                    lines.size > 1 && broken.push(found[0]);
                  }
                }
                return broken;
                """))
        .isEmpty();
  }

  void shows(String selector, String part) {
    soon(
        () -> {
          assertThat(page.texts(selector)).as(selector).isNotEmpty();
          assertThat(page.text(selector)).contains(part);
        });
  }

  void assertNothingScrollsSideways() {
    assertThat(
            page.strings(
                """
                return [...document.querySelectorAll('html, section')]
                    .filter(e => e.scrollWidth > e.clientWidth).map(e => e.innerText.slice(0, 30));
                """))
        .isEmpty();
  }

  void send(String lines) {
    page.type("#lines", lines);
    page.click("#send-now");
    shows("#sent", "applied");
  }

  /** Posts a body as another client would, behind the page's back. */
  void post(String path, String body) {
    stack.post(path, body);
  }

  /** The next request for such a path reaches the stack, and its reply is lost. */
  void loseTheNextReplyTo(String prefix) {
    page.run(
        """
        const [real, prefix] = [window.fetch, arguments[0]];
        window.fetch = async (path, options) => {
          if (!path.startsWith(prefix)) {
            return real(path, options);
          }
          window.fetch = real;
          await real(path, options);
          throw new TypeError('cut');
        };
        """,
        prefix);
  }

  /** Requests for such paths wait until {@link #release}. */
  void holdBack(String prefix) {
    page.run(
        """
        const [real, prefix] = [window.fetch, arguments[0]];
        const released = new Promise(resolve => window.release = resolve);
        window.fetch = async (path, options) => {
          await (path.startsWith(prefix) && released);
          return real(path, options);
        };
        """,
        prefix);
  }

  /** From now on, each status that the page reads has the fields of this JSON object. */
  void amendStatus(String fields) {
    page.run(
        """
        const [real, fields] = [window.fetch, JSON.parse(arguments[0])];
        window.fetch = async (path, options) => {
          const reply = await real(path, options);
          return path === '/status' ? Response.json({...(await reply.json()), ...fields}) : reply;
        };
        """,
        fields);
  }

  void release() {
    page.run("release()");
  }

  void query(String args) {
    page.type("#args", args);
    page.click("#query button");
  }

  void browse(String state, String search) {
    page.choose("#browsed", state);
    page.type("#search", search);
  }

  void listEvents(String subject, String from, String to) {
    page.type("#subject", subject);
    page.type("#from", from);
    page.type("#to", to);
    page.click("#find-events button");
  }

  void inspect(String key) {
    page.type("#key", key);
    page.click("#inspect button");
  }
}
