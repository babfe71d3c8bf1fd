package dev.tine.console;

import java.util.Locale;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Tests of one example, each on a fresh page. They run once in each browser on the same stack, so a
 * subclass holds the lock of the example's name, and sends keys of its {@link #own}.
 */
abstract class ConsoleCase extends ConsoleUser {
  private final Brand brand;
  private final String example;

  ConsoleCase(Brand brand, String example) {
    this.brand = brand;
    this.example = example;
  }

  /** Not before all: only a test that is skipped by itself has its reason reported. */
  @BeforeEach
  void start(Shared shared) {
    page = shared.browser(brand);
    stack = shared.stack(example);
    page.resize(1280, 1200);
    openConsole();
    shows("#name", example);
  }

  @AfterEach
  void checkThePage() {
    if (stack != null) {
      assertNothingWasThrown();
    }
  }

  /** A name that the same test does not use in the other browser. */
  String own(String name) {
    return name + brand.name().toLowerCase(Locale.ROOT);
  }
}
