package dev.tine.ingest.internal;

import dev.tine.definition.internal.Polling;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.store.Bytes;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The messages of one SQS event.
 *
 * @param now stands in for the time of a message that does not say when it was sent
 */
record SqsFormat(long now) implements EventFormat {
  static final String EVENT_SOURCE = "aws:sqs";

  /** A message's id is remembered for a day longer than SQS can keep the message. */
  private static final Duration REMEMBERED = Polling.QUEUE_RETENTION.plusDays(1);

  private static final Pattern EPOCH_MILLIS = Pattern.compile("[0-9]{1,18}");

  @Override
  public List<Message> messages(String source, SourceRecord record) {
    String id = SourceRecord.required(record.messageId, "messageId");
    String body = record.body;
    if (body == null) {
      throw new SourceRecord.Unfit("has no body");
    }
    String sent = record.sentTimestamp;
    if (sent != null && !EPOCH_MILLIS.matcher(sent).matches()) {
      throw new SourceRecord.Unfit("has a SentTimestamp that is not in epoch milliseconds");
    }
    // The id is filed by this time, so it must be the same at every delivery, which now is not.
    long sentAt = sent == null ? 0 : Long.parseLong(sent);
    return List.of(
        new Message(
            new Identity.InQueue(source, id, sentAt, REMEMBERED),
            sent == null ? now : sentAt,
            Bytes.of(body)));
  }

  /**
   * A queue delivers only what is named again. Naming all the rest also keeps a FIFO queue's order.
   */
  @Override
  public List<String> failures(List<Message> notDone) {
    return notDone.stream()
        .map(message -> ((Identity.InQueue) message.identity()).id())
        .distinct()
        .toList();
  }
}
