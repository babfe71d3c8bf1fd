package dev.tine.cdk.internal;

import dev.tine.definition.internal.Polling;
import dev.tine.definition.internal.Sweep;
import dev.tine.definition.internal.Variables;
import java.util.List;
import java.util.Map;
import software.amazon.awscdk.CfnOutput;
import software.amazon.awscdk.Duration;
import software.amazon.awscdk.services.events.Rule;
import software.amazon.awscdk.services.events.RuleTargetInput;
import software.amazon.awscdk.services.events.Schedule;
import software.amazon.awscdk.services.events.targets.LambdaFunction;
import software.amazon.awscdk.services.lambda.Function;
import software.amazon.awscdk.services.sqs.IQueue;
import software.amazon.awscdk.services.sqs.Queue;
import software.constructs.Construct;

/** The queue that takes the entries of the outbox, and the rule that has ingest sweep for them. */
public final class Outbox {
  private Outbox() {}

  /** Adds both, and returns the queue. A sweep of a paused ingest would only be throttled. */
  public static IQueue create(Construct scope, Function ingest, boolean enabled) {
    Construct group = new Construct(scope, "Outbox");
    Queue queue = Sources.queue(group, "Queue", Polling.SQS).build();
    Nag.exempt(
        queue,
        Map.of("SQS3", "Every entry also stays in the state table, where it can be listed."));
    queue.grant(ingest, "sqs:SendMessage");
    ingest.addEnvironment(Variables.OUTBOX_QUEUE, queue.getQueueUrl());
    CfnOutput.Builder.create(group, "Url").value(queue.getQueueUrl()).build();
    Rule.Builder.create(group, "Sweep")
        .description("Has Tine deliver the outbox entries that batches have left undone")
        .schedule(Schedule.rate(Duration.minutes(Sweep.INTERVAL.toMinutes())))
        .enabled(enabled)
        .targets(
            List.of(
                LambdaFunction.Builder.create(ingest)
                    .event(RuleTargetInput.fromObject(Map.of(Sweep.FIELD, true)))
                    .build()))
        .build();
    return queue;
  }
}
