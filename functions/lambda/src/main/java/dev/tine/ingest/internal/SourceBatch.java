package dev.tine.ingest.internal;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.json.Json;
import dev.tine.lambda.internal.JsonCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The messages of an event of Kinesis, SQS or DynamoDB Streams. A record whose identity is in doubt
 * fails the whole event, since neither counting it nor dropping it would be safe.
 */
final class SourceBatch {
  private final Map<String, EventFormat> formats;
  private final List<Message> messages = new ArrayList<>();
  private int records;
  private String source = "";
  private String eventSource = "";

  SourceBatch(long now) {
    this.formats =
        Map.of(
            KinesisFormat.EVENT_SOURCE,
            new KinesisFormat(),
            SqsFormat.EVENT_SOURCE,
            new SqsFormat(now),
            TableFormat.EVENT_SOURCE,
            new TableFormat(now));
  }

  /** Takes the record that the cursor stands on. */
  void read(JsonCursor in) {
    records++;
    try {
      add(SourceRecord.read(in));
    } catch (SourceRecord.Unfit e) {
      throw new TineException(
          Kind.BAD_REQUEST, "Record %d of the event %s.".formatted(records, e.getMessage()), e);
    }
  }

  private void add(SourceRecord record) {
    String kind = String.valueOf(record.eventSource);
    EventFormat format = formats.get(kind);
    if (format == null) {
      throw new SourceRecord.Unfit(
          "has the eventSource " + kind + ", not aws:kinesis, aws:sqs or aws:dynamodb");
    }
    String given = SourceRecord.required(record.arn, "eventSourceARN");
    String arn = given.equals(source) ? source : Bindings.withoutConsumer(given);
    if (records == 1) {
      source = arn;
      eventSource = kind;
    } else if (!source.equals(arn) || !eventSource.equals(kind)) {
      throw new SourceRecord.Unfit("is from " + arn + ", but those before it are from " + source);
    }
    messages.addAll(format.messages(source, record));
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

  /** The partial batch response that acknowledges the first {@code done} messages. */
  String response(int done) {
    List<String> failed =
        requireNonNull(formats.get(eventSource)).failures(messages.subList(done, messages.size()));
    return Json.write(
        Map.of(
            "batchItemFailures", failed.stream().map(id -> Map.of("itemIdentifier", id)).toList()));
  }
}
