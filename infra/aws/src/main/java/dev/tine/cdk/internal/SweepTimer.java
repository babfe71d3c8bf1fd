package dev.tine.cdk.internal;

import dev.tine.definition.internal.Sweep;
import java.util.List;
import java.util.Map;
import software.amazon.awscdk.Duration;
import software.amazon.awscdk.services.events.Rule;
import software.amazon.awscdk.services.events.RuleTargetInput;
import software.amazon.awscdk.services.events.Schedule;
import software.amazon.awscdk.services.events.targets.LambdaFunction;
import software.amazon.awscdk.services.lambda.IFunction;
import software.constructs.Construct;

/** The rule that has ingest finish what is left undone. See {@link Sweep}. */
public final class SweepTimer {
  private SweepTimer() {}

  /** Adds the rule. A sweep of a paused ingest would only be throttled. */
  public static void create(Construct scope, IFunction ingest, boolean enabled) {
    Rule.Builder.create(scope, "Sweep")
        .description("Has Tine deliver its outbox and finish operations that nobody attends")
        .schedule(Schedule.rate(Duration.minutes(Sweep.INTERVAL.toMinutes())))
        .enabled(enabled)
        .targets(
            List.of(
                LambdaFunction.Builder.create(ingest)
                    .event(RuleTargetInput.fromObject(Map.of(Sweep.FIELD, true)))
                    .build()))
        .build();
  }
}
