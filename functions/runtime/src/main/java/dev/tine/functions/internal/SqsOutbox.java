package dev.tine.functions.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.definition.internal.Variables;
import dev.tine.internal.outbox.OutboxQueue;
import dev.tine.internal.records.OutboxEntry;
import dev.tine.internal.store.StoreException;
import dev.tine.lambda.internal.Settings;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;

/** Sends each entry of the outbox as one message. It never retries, since the sweep does. */
record SqsOutbox(String queueUrl, ServiceClient sqs) implements OutboxQueue {
  private static final int BATCH_MESSAGES = 10;
  private static final int BATCH_BYTES = 256 << 10;

  /** SQS refuses a message with one of these, and JSON need not escape them. */
  private static final Pattern REFUSED = Pattern.compile("[\\p{Cs}\\x{fffe}\\x{ffff}]");

  /** A standard queue in the function's region, which is reached with the function's own role. */
  static OutboxQueue of(String url, Settings settings, RequestLog log) {
    if (!url.matches(SqsBuffer.STANDARD_QUEUE_URL)) {
      throw new IllegalArgumentException(
          "The function's variable %s must be the URL of a standard SQS queue, not '%s'."
              .formatted(Variables.OUTBOX_QUEUE, url));
    }
    return new SqsOutbox(
        url,
        new ServiceClient(
            ServiceClient.Service.SQS,
            URI.create(url).resolve("/"),
            settings.require("AWS_REGION"),
            DefaultCredentialsProvider.builder().build(),
            log));
  }

  @Override
  public void send(List<OutboxEntry> entries) {
    List<String> batch = new ArrayList<>();
    int bytes = 0;
    for (OutboxEntry entry : entries) {
      String body = bodyOf(entry);
      int size = body.getBytes(UTF_8).length;
      if (batch.size() == BATCH_MESSAGES || (!batch.isEmpty() && bytes + size > BATCH_BYTES)) {
        sendBatch(batch);
        batch.clear();
        bytes = 0;
      }
      batch.add(body);
      bytes += size;
    }
    if (!batch.isEmpty()) {
      sendBatch(batch);
    }
  }

  private static String bodyOf(OutboxEntry entry) {
    return REFUSED
        .matcher(entry.message())
        .replaceAll(found -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)));
  }

  private void sendBatch(List<String> bodies) {
    List<Map<String, String>> messages =
        IntStream.range(0, bodies.size())
            .mapToObj(i -> Map.of("Id", Integer.toString(i), "MessageBody", bodies.get(i)))
            .toList();
    try {
      JsonNode reply =
          sqs.call("SendMessageBatch", Map.of("QueueUrl", queueUrl, "Entries", messages));
      // A call succeeds even if every message in it has failed.
      if (reply.path("Successful").size() != bodies.size()) {
        throw new IOException("It has not taken every message: " + reply.path("Failed").path(0));
      }
    } catch (IOException e) {
      throw new StoreException(
          "The outbox cannot be delivered to %s. %s".formatted(queueUrl, e.getMessage()), e);
    }
  }
}
