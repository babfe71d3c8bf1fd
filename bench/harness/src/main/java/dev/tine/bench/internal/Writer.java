package dev.tine.bench.internal;

import dev.tine.definition.internal.Role;
import dev.tine.internal.Host;
import dev.tine.internal.ingest.FailureLimit;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Origin;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.store.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** The engine of one copy of the ingest function, with a Kinesis shard of its own. */
final class Writer {
  static final String STREAM_ARN = "arn:aws:kinesis:us-east-1:000000000000:stream/sentences";
  private static final String QUEUE_ARN = "arn:aws:sqs:us-east-1:000000000000:sentences";

  private final Ingestor ingestor;
  private final Origin shard;
  private long sent;

  Writer(Job job, int shard) {
    this.ingestor = new Ingestor(job.plan(), job.store(), Host.system(), FailureLimit.DEFAULT);
    this.shard = new Origin(Origin.Kind.SHARD, STREAM_ARN, "shardId-%012d".formatted(shard));
  }

  /** A shard's nth sequence number. Kinesis's have 56 digits. */
  static String sequenceNumber(long nth) {
    return "4967011235813213455891442333776109871597258" + (1_000_000_000_000L + nth);
  }

  /** The records as the shard's next messages. */
  List<Message> fromShard(List<String> records) {
    long now = System.currentTimeMillis();
    List<Message> messages = new ArrayList<>(records.size());
    for (String record : records) {
      messages.add(new Message(shard, sequenceNumber(sent++), 0, now, Bytes.of(record)));
    }
    return messages;
  }

  static List<Message> fromQueue(List<String> records) {
    long now = System.currentTimeMillis();
    List<Message> messages = new ArrayList<>(records.size());
    for (String record : records) {
      Origin origin = new Origin(Origin.Kind.MESSAGE, QUEUE_ARN, UUID.randomUUID().toString());
      messages.add(new Message(origin, "", 0, now, Bytes.of(record)));
    }
    return messages;
  }

  void send(List<String> records) {
    ingest(fromShard(records));
  }

  /** Delivers messages until all are acknowledged, as Lambda would. */
  void ingest(List<Message> messages) {
    for (List<Message> left = messages; !left.isEmpty(); ) {
      long deadline = System.currentTimeMillis() + Role.INGEST.timeout().toMillis();
      Outcome outcome = ingestor.ingest(Job.STREAM, left, deadline);
      if (outcome.done() == 0) {
        throw new IllegalStateException("Ingest got nowhere: " + outcome.stopped());
      }
      left = left.subList(outcome.done(), left.size());
    }
  }
}
