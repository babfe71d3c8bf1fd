package dev.tine.functions.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.ingest.internal.Buffer;
import dev.tine.internal.store.Bytes;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A standard queue as a buffer. Each entry is a message of its own. */
record SqsBuffer(String queueUrl, ServiceClient sqs) implements Buffer {
  static final String STANDARD_QUEUE_URL = "https?://[\\w.:-]+(/[\\w-]+)+";

  @Override
  public int entriesPerCall() {
    return 10;
  }

  @Override
  public void requireFit(Bytes data) {
    String text = textOf(data);
    if (!Arrays.equals(text.getBytes(UTF_8), data.array())) {
      throw new IllegalArgumentException("It is not UTF-8, and SQS carries only text.");
    }
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= 0xfffe || (c < ' ' && c != '\t' && c != '\n' && c != '\r')) {
        throw new IllegalArgumentException(
            "SQS does not carry the character U+%04X.".formatted((int) c));
      }
    }
  }

  @Override
  public List<Refused> put(List<Entry> entries) throws IOException {
    List<Map<String, String>> messages =
        IntStream.range(0, entries.size())
            .mapToObj(
                i ->
                    Map.of("Id", Integer.toString(i), "MessageBody", textOf(entries.get(i).data())))
            .toList();
    JsonNode reply =
        sqs.call("SendMessageBatch", Map.of("QueueUrl", queueUrl, "Entries", messages));
    List<String> confirmed = reply.path("Successful").findValuesAsText("Id");
    return IntStream.range(0, entries.size())
        .filter(i -> !confirmed.contains(Integer.toString(i)))
        .mapToObj(i -> new Refused(entries.get(i), "SQS answered " + reply.path("Failed").path(0)))
        .toList();
  }

  private static String textOf(Bytes data) {
    return new String(data.array(), UTF_8);
  }
}
