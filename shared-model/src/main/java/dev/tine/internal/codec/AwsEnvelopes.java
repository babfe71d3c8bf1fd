package dev.tine.internal.codec;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Opens one of the JSON documents that AWS services put around records. */
public final class AwsEnvelopes {
  private final TextCodec text = new TextCodec();
  private final StrictJson json = new StrictJson();

  /** The envelope of log deliveries, which come zipped unless Firehose has unzipped them. */
  public static JsonEnvelope ofLogs(Function<byte[], List<byte[]>> contents) {
    return new JsonEnvelope(
        Framing.JSON_VALUES,
        message -> Gzip.isZipped(message) ? Gzip.unzip(message) : message,
        contents);
  }

  /** The message of a notification. */
  public List<byte[]> sns(byte[] message) {
    JsonNode notification = json.tree(message);
    if (!notification.path("Type").asText().equals("Notification")
        || !notification.path("Message").isTextual()) {
      throw new IllegalArgumentException(
          "The message is not an SNS notification. With raw message delivery, use no envelope.");
    }
    return List.of(text.encode(notification.path("Message").textValue()));
  }

  /** The detail of an event. */
  public List<byte[]> eventBridge(byte[] message) {
    JsonNode event = json.tree(message);
    if (!event.path("detail-type").isTextual() || !event.path("detail").isObject()) {
      throw new IllegalArgumentException(
          "The message is not an EventBridge event: it needs 'detail-type' and 'detail'.");
    }
    return List.of(json.write(event.path("detail")));
  }

  /** The text of each log event. */
  public List<byte[]> logMessages(byte[] message) {
    return logs(message, event -> text.encode(event.path("message").textValue()));
  }

  /** Each log event whole. */
  public List<byte[]> logEvents(byte[] message) {
    return logs(message, json::write);
  }

  private List<byte[]> logs(byte[] message, Function<JsonNode, byte[]> toRecord) {
    JsonNode delivery = json.tree(message);
    String type = delivery.path("messageType").asText();
    if (type.equals("CONTROL_MESSAGE")) {
      return List.of();
    }
    JsonNode events = delivery.path("logEvents");
    if (!type.equals("DATA_MESSAGE") || !events.isArray()) {
      throw new IllegalArgumentException(
          "The message is not from CloudWatch Logs: it needs 'messageType' and 'logEvents'.");
    }
    List<byte[]> records = new ArrayList<>();
    for (JsonNode event : events) {
      if (!event.path("message").isTextual()) {
        throw new IllegalArgumentException("Log event " + records.size() + " has no 'message'.");
      }
      records.add(toRecord.apply(event));
    }
    return records;
  }
}
