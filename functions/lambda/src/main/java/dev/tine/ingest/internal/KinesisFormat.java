package dev.tine.ingest.internal;

import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.store.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The records of one Kinesis event. An aggregate of the Kinesis Producer Library is several
 * messages.
 */
final class KinesisFormat implements EventFormat {
  static final String EVENT_SOURCE = "aws:kinesis";

  private static final int SEQUENCE_DIGITS = 129;

  private final Map<String, Identity.InLog> lastOfShard = new HashMap<>();

  @Override
  public List<Message> messages(String source, SourceRecord record) {
    String id = SourceRecord.required(record.eventId, "eventID");
    int colon = id.indexOf(':');
    String shard = SourceRecord.required(colon < 0 ? id : id.substring(0, colon), "shard");
    String sequence = SourceRecord.required(record.sequenceNumber, "sequenceNumber");
    long arrived = SourceRecord.required(record.arrived, "approximateArrivalTimestamp");
    if (sequence.length() > SEQUENCE_DIGITS) {
      throw new SourceRecord.Unfit(
          "has a sequence number of more than " + SEQUENCE_DIGITS + " digits");
    }
    Identity.InLog last = lastOfShard.get(shard);
    // With enhanced fan-out Lambda unpacks aggregates itself, and repeats their sequence number.
    int index = last != null && last.sequence().equals(sequence) ? last.index() + 1 : 0;
    List<Message> messages = new ArrayList<>(1);
    for (Bytes part : KplAggregate.unpack(SourceRecord.required(record.data, "data"))) {
      Identity.InLog place =
          new Identity.InLog(source, last == null ? shard : last.shard(), sequence, index++);
      messages.add(new Message(place, arrived, part));
      lastOfShard.put(shard, place);
    }
    return messages;
  }

  /** Lambda delivers again from the named record onwards, so naming the first is enough. */
  @Override
  public List<String> failures(List<Message> notDone) {
    return notDone.stream()
        .limit(1)
        .map(message -> ((Identity.InLog) message.identity()).sequence())
        .toList();
  }
}
