package dev.tine.cdk.internal;

import dev.tine.definition.internal.Polling;
import dev.tine.definition.internal.Variables;
import java.util.Map;
import software.amazon.awscdk.CfnOutput;
import software.amazon.awscdk.services.lambda.Function;
import software.amazon.awscdk.services.sqs.IQueue;
import software.amazon.awscdk.services.sqs.Queue;
import software.constructs.Construct;

/** The queue that takes the entries of the outbox. */
public final class Outbox {
  private Outbox() {}

  /** Adds the queue, and lets ingest send to it. */
  public static IQueue create(Construct scope, Function ingest) {
    Construct group = new Construct(scope, "Outbox");
    Queue queue = Sources.queue(group, "Queue", Polling.SQS).build();
    Nag.exempt(
        queue, Map.of("SQS3", "Every entry also stays in Tine's outbox, where it can be listed."));
    queue.grant(ingest, "sqs:SendMessage");
    ingest.addEnvironment(Variables.OUTBOX_QUEUE, queue.getQueueUrl());
    CfnOutput.Builder.create(group, "Url").value(queue.getQueueUrl()).build();
    return queue;
  }
}
