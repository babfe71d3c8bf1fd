package dev.tine.examples.billing;

import dev.tine.Versions;
import dev.tine.Windows;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An event with every version of its customer's terms. */
record Metered(Usage usage, Versions<Terms> terms) {
  static Metered of(Usage usage, @Nullable Versions<Terms> terms) {
    if (terms == null) {
      throw new IllegalArgumentException("There is no customer '" + usage.customer() + "' yet.");
    }
    return new Metered(usage, terms);
  }

  String customer() {
    return usage.customer();
  }

  Instant time() {
    return usage.time();
  }

  long tokens() {
    return usage.tokens();
  }

  Windows periods() {
    return terms.periods(Terms::months);
  }

  Windows days() {
    return terms.periods(Terms::days);
  }
}
