package dev.tine.internal.sim;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A broken promise. It is thrown through the engine, which would make a dead letter of an exception
 * or an {@link AssertionError}, and lets any other error pass.
 */
final class Violation extends Error {
  private static final long serialVersionUID = 1L;

  Violation(String message) {
    super(message);
  }

  Violation(String message, Throwable cause) {
    super(message, cause);
  }

  static void requireEqual(String what, @Nullable Object found, @Nullable Object expected) {
    if (!Objects.equals(found, expected)) {
      throw new Violation("%s: found %s, expected %s.".formatted(what, found, expected));
    }
  }
}
