package dev.tine.ingest.internal;

import dev.tine.definition.internal.Variables;
import dev.tine.internal.ingest.FailureLimit;
import dev.tine.lambda.internal.Settings;

/** Lets an operator change a topology's failure limit without building it again. */
final class FailureLimits {
  private FailureLimits() {}

  static FailureLimit overridden(FailureLimit declared, Settings settings) {
    String share = settings.get(Variables.MAX_FAILURE_SHARE).orElse("" + declared.share());
    String minimum = settings.get(Variables.MIN_FAILURES).orElse("" + declared.minimum());
    try {
      return new FailureLimit(Double.parseDouble(share), Integer.parseInt(minimum.strip()));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s is a number from 0 to 1 and %s a whole number from 2, but they are '%s' and '%s'."
              .formatted(Variables.MAX_FAILURE_SHARE, Variables.MIN_FAILURES, share, minimum),
          e);
    }
  }
}
