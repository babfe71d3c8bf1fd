package dev.tine.lambda.internal;

import java.util.Optional;

/** The values of the {@link dev.tine.definition.internal.Variables}. */
@FunctionalInterface
public interface Settings {
  /** The value, unless it is unset or empty. */
  Optional<String> get(String variable);

  default String require(String variable) {
    return get(variable)
        .orElseThrow(
            () -> new IllegalStateException("Set the function's variable " + variable + "."));
  }
}
