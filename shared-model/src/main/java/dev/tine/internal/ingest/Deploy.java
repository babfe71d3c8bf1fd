package dev.tine.internal.ingest;

import dev.tine.internal.plan.FailureLimit;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.plan.StreamSpec;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * What a deploy of the ingest function brings besides its topology.
 *
 * @param build a name that differs whenever the code does
 * @param failureShare an operator's override of every stream's {@link FailureLimit#share}
 * @param failureMinimum likewise of {@link FailureLimit#minimum}
 */
public record Deploy(String build, OptionalDouble failureShare, OptionalInt failureMinimum) {
  public Deploy {
    var unused = overriding(FailureLimit.DEFAULT, failureShare, failureMinimum);
  }

  /** A deploy that overrides nothing. */
  public static Deploy of(String build) {
    return new Deploy(build, OptionalDouble.empty(), OptionalInt.empty());
  }

  /** This deploy with both parts of the failure limit overridden. */
  public Deploy with(FailureLimit limit) {
    return new Deploy(build, OptionalDouble.of(limit.share()), OptionalInt.of(limit.minimum()));
  }

  /** A stream's failure limit, if the topology or the operator has set one. */
  public Optional<FailureLimit> explicitLimit(Plan plan, StreamSpec<?> stream) {
    Optional<FailureLimit> declared = plan.failureLimit(stream);
    if (failureShare.isEmpty() && failureMinimum.isEmpty()) {
      return declared;
    }
    return Optional.of(
        overriding(declared.orElse(FailureLimit.DEFAULT), failureShare, failureMinimum));
  }

  /** This throws if an override is out of range. */
  private static FailureLimit overriding(
      FailureLimit base, OptionalDouble share, OptionalInt minimum) {
    return new FailureLimit(share.orElse(base.share()), minimum.orElse(base.minimum()));
  }
}
