package dev.tine.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.emulators.internal.AwsJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.InflaterInputStream;

/** Looks behind a stack's routes, into its tables, its bucket and its outbox's queue. */
record LocalServices(AwsJson dynamoDb, AwsJson sqs, Path bucket) {
  private static final byte ZLIB_HEADER = 0x78;

  /** Takes the reply of {@code GET /local/stack}. */
  static LocalServices of(JsonNode stack) {
    return new LocalServices(
        new AwsJson(AwsJson.Service.DYNAMODB, URI.create(stack.get("dynamodb").asText())),
        new AwsJson(AwsJson.Service.SQS, URI.create(stack.get("sqs").asText())),
        Path.of(URI.create(stack.get("bucket").asText())));
  }

  /** Every attribute of every item in both tables, as {@link #text}. */
  List<String> items() throws IOException {
    List<String> texts = new ArrayList<>();
    for (String table : List.of("tine-state", "tine-receipts")) {
      Map<String, Object> scan = new HashMap<>(Map.of("TableName", table, "ConsistentRead", true));
      JsonNode page;
      do {
        page = dynamoDb.call("Scan", scan);
        for (JsonNode item : page.get("Items")) {
          for (JsonNode typed : item) {
            texts.add(typed.has("B") ? text(typed.get("B").binaryValue()) : typed.toString());
          }
        }
        scan.put("ExclusiveStartKey", page.get("LastEvaluatedKey"));
      } while (page.has("LastEvaluatedKey"));
    }
    return texts;
  }

  /** Every file in the bucket, as {@link #text}. */
  List<String> files() throws IOException {
    List<String> texts = new ArrayList<>();
    try (Stream<Path> files = Files.walk(bucket)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        texts.add(text(Files.readAllBytes(file)));
      }
    }
    return texts;
  }

  /** The bytes, followed by the content of every zlib stream that starts anywhere in them. */
  private static String text(byte[] bytes) {
    StringBuilder text = new StringBuilder(new String(bytes, ISO_8859_1));
    for (int at = 0; at < bytes.length; at++) {
      if (bytes[at] == ZLIB_HEADER) {
        try (InputStream in =
            new InflaterInputStream(new ByteArrayInputStream(bytes, at, bytes.length - at))) {
          text.append(new String(in.readAllBytes(), ISO_8859_1));
        } catch (IOException notAStream) {
          // The byte only looked like a header.
        }
      }
    }
    return text.toString();
  }

  /** Takes the messages that wait in the outbox's queue. */
  List<JsonNode> takeMessages() throws IOException {
    String url =
        sqs.call("GetQueueUrl", Map.of("QueueName", "tine-outbox")).get("QueueUrl").asText();
    Map<String, Object> receive =
        Map.of("QueueUrl", url, "MaxNumberOfMessages", 10, "VisibilityTimeout", 3_600);
    List<JsonNode> bodies = new ArrayList<>();
    JsonNode messages;
    do {
      messages = sqs.call("ReceiveMessage", receive).path("Messages");
      messages.forEach(message -> bodies.add(RunningStack.json(message.get("Body").asText())));
    } while (!messages.isEmpty());
    return bodies;
  }
}
