package dev.tine.ingest.internal;

import dev.tine.internal.TineException;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Origin;
import dev.tine.internal.json.Json;
import dev.tine.internal.store.Bytes;
import dev.tine.lambda.internal.JsonCursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a Kinesis or SQS event. A record whose identity is in doubt fails the whole
 * event, since neither counting it nor dropping it would be safe.
 */
final class SourceBatch {
  private static final String KINESIS = "aws:kinesis";
  private static final String SQS = "aws:sqs";
  private static final Pattern EPOCH_MILLIS = Pattern.compile("[0-9]{1,18}");

  private final long now;
  private final List<Message> messages = new ArrayList<>();
  private final Map<String, Message> lastOfShard = new HashMap<>();
  private int records;
  private String source = "";

  SourceBatch(long now) {
    this.now = now;
  }

  /** Takes the record that the cursor stands on. */
  void read(JsonCursor in) {
    SourceRecord record = SourceRecord.read(in);
    if (!KINESIS.equals(record.eventSource) && !SQS.equals(record.eventSource)) {
      throw refusal("has the eventSource " + record.eventSource + ", not aws:kinesis or aws:sqs");
    }
    String arn = Bindings.withoutConsumer(required(record.arn, "eventSourceARN"));
    if (records == 0) {
      source = arn;
    } else if (!source.equals(arn)) {
      throw refusal("is from " + arn + ", but those before it are from " + source);
    }
    if (KINESIS.equals(record.eventSource)) {
      addKinesis(record);
    } else {
      addSqs(record);
    }
    records++;
  }

  private void addKinesis(SourceRecord record) {
    String shard = required(required(record.eventId, "eventID").split(":", 2)[0], "shard");
    String sequence = required(record.sequenceNumber, "sequenceNumber");
    long arrived = required(record.arrived, "approximateArrivalTimestamp");
    byte[] data = record.data;
    if (data == null) {
      throw refusal("has no data");
    }
    Message last = lastOfShard.get(shard);
    Origin origin = last == null ? new Origin(Origin.Kind.SHARD, source, shard) : last.origin();
    // With enhanced fan-out Lambda unpacks aggregates itself, and repeats their sequence number.
    int index = last != null && last.mark().equals(sequence) ? last.index() + 1 : 0;
    for (Bytes part : KplAggregate.unpack(data)) {
      Message message = new Message(origin, sequence, index++, arrived, part);
      messages.add(message);
      lastOfShard.put(shard, message);
    }
  }

  private void addSqs(SourceRecord record) {
    String id = required(record.messageId, "messageId");
    String body = record.body;
    if (body == null) {
      throw refusal("has no body");
    }
    String sent = record.sentTimestamp;
    if (sent != null && !EPOCH_MILLIS.matcher(sent).matches()) {
      throw refusal("has a SentTimestamp that is not in epoch milliseconds");
    }
    long arrived = sent == null ? now : Long.parseLong(sent);
    Origin origin = new Origin(Origin.Kind.MESSAGE, source, id);
    messages.add(new Message(origin, "", 0, arrived, Bytes.of(body)));
  }

  private <T> T required(@Nullable T value, String field) {
    if (value == null || value.equals("")) {
      throw refusal("has no " + field);
    }
    return value;
  }

  private TineException refusal(String because) {
    return new TineException(
        TineException.Kind.BAD_REQUEST,
        "Record %d of the event %s.".formatted(records + 1, because));
  }

  boolean hasRecords() {
    return records > 0;
  }

  /** The ARN of the stream or queue. */
  String source() {
    return source;
  }

  List<Message> messages() {
    return messages;
  }

  /**
   * The partial batch response that acknowledges the first {@code done} messages. A shard starts
   * again at the one record that is named. A queue returns only what is named, and naming all the
   * rest also keeps a FIFO queue's order.
   */
  String response(int done) {
    List<Message> rest = messages.subList(done, messages.size());
    List<String> failed =
        lastOfShard.isEmpty()
            ? rest.stream().map(message -> message.origin().id()).distinct().toList()
            : rest.stream().limit(1).map(Message::mark).toList();
    return Json.write(
        Map.of(
            "batchItemFailures", failed.stream().map(id -> Map.of("itemIdentifier", id)).toList()));
  }
}
