package dev.tine.console;

import static dev.tine.console.Browser.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** A start is slow, so both browsers watch the same one. */
@Isolated
class RestartTest extends ConsoleUser {
  private List<Browser> browsers;

  @BeforeEach
  void takeTheBrowsers(Shared shared) {
    browsers = Stream.of(Brand.values()).map(shared::browser).toList();
    inEachBrowser(() -> page.resize(1280, 1200));
  }

  @AfterEach
  void stopTheStack() {
    if (stack != null) {
      stack.close();
    }
  }

  private void inEachBrowser(Runnable steps) {
    for (Browser browser : browsers) {
      page = browser;
      steps.run();
    }
  }

  @Test
  void thePageRecoversFullyWhenTheStackIsStartedAgain(Shared shared) throws IOException {
    stack = shared.take("wordcount");
    inEachBrowser(
        () -> {
          openConsole();
          send("cherry");
        });
    stack.close();
    inEachBrowser(
        () -> {
          shows("#notice", "does not answer");
          query("cherry");
          inspect("cherry");
          shows("#answer", "does not answer");
        });

    stack = Up.example("wordcount", stack.port());

    inEachBrowser(
        () -> {
          shows("#answer", "[[0]]");
          shows("#total", "no such key");
          shows("#keys-note", "counts has 0 keys.");
          soon(() -> assertThat(page.text("body")).doesNotContain("does not answer", "applied"));
        });
    inEachBrowser(() -> send("cherry"));
    inEachBrowser(
        () -> {
          shows("#answer", "[[2]]");
          assertNothingWasThrown();
        });
  }

  @Test
  void nothingOfTheOldTopologyStaysButLinesThatWereNotSent(Shared shared) throws IOException {
    stack = shared.take("billing");
    inEachBrowser(
        () -> {
          openConsole();
          send("unreadable");
          browse("tokens", "acme");
          query("acme 2026-02-28");
          inspect("acme");
          listEvents("acme", "", "");
          page.type("#lines", "a draft");
          shows("#answer", "large");
          shows("#total", "Readers see");
          shows("#events", "applied");
          shows("#letters", "unreadable");
        });
    stack.close();

    stack = Up.example("wordcount", stack.port());

    inEachBrowser(
        () -> {
          shows("#keys-note", "counts has 0 keys.");
          shows("#letters-note", "None is pending.");
          // The text of hidden panels too, which a later topology could bring back.
          assertThat((String) page.run("return document.body.textContent"))
              .doesNotContain(
                  "acme", "tokens", "customers", "unreadable", "applied", "There is no");
          assertThat(page.texts("main .bad:not(h2 *)")).isEmpty();
          assertThat(
                  page.strings(
                      "return [...document.querySelectorAll('input, textarea')].map(e => e.value).filter(Boolean)"))
              .containsExactly("a draft");
          query("acme");
          shows("#answer", "[[0]]");
          assertNothingWasThrown();
        });
  }
}
