package dev.tine.local.internal.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.definition.internal.Sweep;
import dev.tine.emulators.internal.AwsJson;
import dev.tine.emulators.internal.SetupException;
import dev.tine.local.internal.runtime.Invoker;
import dev.tine.local.internal.runtime.Result;
import dev.tine.local.internal.runtime.Workers;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The queue that takes the entries of the outbox, and the timer that has ingest sweep for them. */
final class LocalOutbox implements AutoCloseable {
  private static final String QUEUE = "tine-outbox";

  /** Shorter than on AWS, since someone is watching. */
  private static final Duration INTERVAL = Duration.ofSeconds(5);

  private final URI queue;
  private final Workers timer = new Workers();
  private String complaint = "";

  /** Creates the queue if it does not exist yet. */
  LocalOutbox(URI sqs, List<String> streams) throws IOException {
    if (streams.contains(QUEUE)) {
      throw new SetupException(
          "The local stack needs the name '%s' for the outbox's queue. Rename that stream."
              .formatted(QUEUE));
    }
    new AwsJson(AwsJson.Service.SQS, sqs).call("CreateQueue", Map.of("QueueName", QUEUE));
    queue = sqs.resolve("/" + AwsJson.ACCOUNT + "/" + QUEUE);
  }

  URI queue() {
    return queue;
  }

  void startSweeping(Invoker ingest, Consumer<String> notices) {
    timer.repeat("sweep", () -> sweep(ingest, notices), notices);
  }

  /** A cause that lasts is told once. The pool itself tells of a copy that has died. */
  private Duration sweep(Invoker ingest, Consumer<String> notices) throws InterruptedException {
    Result result = ingest.invoke(Sweep.EVENT.getBytes(UTF_8));
    String cause = result.kind() == Result.Kind.FAILED ? result.errorMessage() : "";
    if (!cause.isEmpty() && !cause.equals(complaint)) {
      notices.accept("The sweep of the outbox failed: " + cause);
    }
    complaint = cause;
    return INTERVAL;
  }

  /** It does not wait for a sweep, which ends when the functions do. */
  @Override
  public void close() {
    timer.stop();
  }
}
