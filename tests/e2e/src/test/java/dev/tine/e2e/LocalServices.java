package dev.tine.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.emulators.internal.AwsJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.InflaterInputStream;

/** Looks behind a stack's routes, into its tables and its outbox's queue. */
record LocalServices(AwsJson dynamoDb, AwsJson sqs) {

  /** Takes the reply of {@code GET /local/stack}. */
  static LocalServices of(JsonNode stack) {
    return new LocalServices(
        new AwsJson(AwsJson.Service.DYNAMODB, URI.create(stack.get("dynamodb").asText())),
        new AwsJson(AwsJson.Service.SQS, URI.create(stack.get("sqs").asText())));
  }

  /** Every item of both tables, with each attribute as text. Bytes are inflated if they can be. */
  List<ObjectNode> dump() throws IOException {
    List<ObjectNode> items = new ArrayList<>();
    for (String table : List.of("tine-state", "tine-receipts")) {
      Map<String, Object> scan = new HashMap<>(Map.of("TableName", table, "ConsistentRead", true));
      JsonNode page;
      do {
        page = dynamoDb.call("Scan", scan);
        for (JsonNode item : page.get("Items")) {
          items.add(readable((ObjectNode) item));
        }
        scan.put("ExclusiveStartKey", page.get("LastEvaluatedKey"));
      } while (page.has("LastEvaluatedKey"));
    }
    return items;
  }

  private static ObjectNode readable(ObjectNode item) throws IOException {
    ObjectNode texts = item.objectNode();
    for (Map.Entry<String, JsonNode> attribute : item.properties()) {
      JsonNode typed = attribute.getValue();
      texts.put(
          attribute.getKey(),
          typed.has("B") ? text(typed.get("B").binaryValue()) : typed.elements().next().asText());
    }
    return texts;
  }

  private static String text(byte[] bytes) {
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(bytes))) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException notDeflated) {
      return new String(bytes, ISO_8859_1);
    }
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
