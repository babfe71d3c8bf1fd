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
    stack = stack == null ? Up.example(example) : stack;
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
    soon(() -> assertThat(page.text(selector)).contains(part));
  }

  void send(String lines) {
    page.type("#lines", lines);
    page.click("#send-now");
    shows("#sent", "applied");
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
