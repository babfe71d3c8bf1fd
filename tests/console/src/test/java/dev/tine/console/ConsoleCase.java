package dev.tine.console;

import static dev.tine.console.Browser.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** Tests that share a browser and the stack of one example. Each starts on a fresh page. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConsoleCase {
  private final String example;
  Browser page;
  Up stack;

  ConsoleCase(String example) {
    this.example = example;
  }

  /** Not before all: only a test that is skipped by itself has its reason reported. */
  @BeforeEach
  void start() throws IOException {
    page = page == null ? new Browser() : page;
    stack = stack == null ? Up.example(example, 0) : stack;
    page.resize(1280, 1200);
    openConsole();
  }

  @AfterAll
  void stop() {
    try (Up running = stack;
        Browser open = page) {
      // Closes whichever of the two has started.
    }
  }

  void openConsole() {
    page.open(stack.url());
    shows("#name", example);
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
    assertThat(
            page.run(
                "return fetch(arguments[0], {method: 'POST', body: arguments[1]}).then(r => r.status)",
                path,
                body))
        .isEqualTo(200L);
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

  void release() {
    page.run("release()");
  }

  void query(String args) {
    page.type("#args", args);
    page.click("#query button");
  }

  void inspect(String key) {
    page.type("#key", key);
    page.click("#inspect button");
  }
}
