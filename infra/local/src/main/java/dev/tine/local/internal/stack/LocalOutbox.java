package dev.tine.local.internal.stack;

import dev.tine.emulators.internal.AwsJson;
import dev.tine.emulators.internal.SetupException;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** The queue that takes the entries of the outbox. */
final class LocalOutbox {
  private static final String QUEUE = "tine-outbox";

  private LocalOutbox() {}

  /** Creates the queue if it does not exist yet, and returns its URL. */
  static URI create(URI sqs, List<String> streams) throws IOException {
    if (streams.contains(QUEUE)) {
      throw new SetupException(
          "The local stack needs the name '%s' for the outbox's queue. Rename that stream."
              .formatted(QUEUE));
    }
    new AwsJson(AwsJson.Service.SQS, sqs).call("CreateQueue", Map.of("QueueName", QUEUE));
    return sqs.resolve("/" + AwsJson.ACCOUNT + "/" + QUEUE);
  }
}
