package dev.tine.ingest.internal;

import dev.tine.definition.internal.Variables;
import dev.tine.internal.ingest.Deploy;
import dev.tine.lambda.internal.Settings;
import java.util.Optional;

/** Lets an operator change every stream's failure limit without building the topology again. */
final class FailureLimits {
  private FailureLimits() {}

  /** The deploy of a build, with the overrides that its variables give. */
  static Deploy deploy(String build, Settings settings) {
    Optional<String> share = settings.get(Variables.MAX_FAILURE_SHARE);
    Optional<String> minimum = settings.get(Variables.MIN_FAILURES);
    try {
      return new Deploy(
          build,
          share.stream().mapToDouble(Double::parseDouble).findAny(),
          minimum.stream().map(String::strip).mapToInt(Integer::parseInt).findAny());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s is a number from 0 to 1 and %s a whole number from 2, but they are '%s' and '%s'."
              .formatted(
                  Variables.MAX_FAILURE_SHARE,
                  Variables.MIN_FAILURES,
                  share.orElse(""),
                  minimum.orElse("")),
          e);
    }
  }
}
