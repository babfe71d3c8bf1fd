package dev.tine.ingest.internal;

import dev.tine.definition.internal.Topic;
import dev.tine.internal.TineException;
import dev.tine.internal.codec.Metadata;
import dev.tine.internal.ingest.Identity;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.store.Bytes;
import dev.tine.lambda.internal.JsonCursor;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An event from MSK or from another Kafka cluster. It has one topic's records, of any of its
 * partitions. A record whose identity is in doubt fails the whole event.
 */
final class KafkaEvent {
  private static final String MSK = "aws:kafka";
  private static final String SELF_MANAGED = "SelfManagedKafka";

  private final List<Entry> entries = new ArrayList<>();
  private @Nullable String eventSource;
  private @Nullable String arn;
  private @Nullable String brokers;

  /** The fields of one record, in whatever order. */
  private static final class Entry {
    @Nullable String topic;
    long partition = -1;
    long offset = -1;
    long timestamp = -1;
    long arrived;
    boolean appended;
    byte @Nullable [] key;
    byte @Nullable [] value;
    List<Metadata.Header> headers = List.of();
  }

  /** Takes a field of the event, and returns whether it is one of Kafka's. */
  boolean read(String field, JsonCursor in) {
    switch (field) {
      case "eventSource" -> eventSource = in.text();
      case "eventSourceArn" -> arn = in.text();
      case "bootstrapServers" -> brokers = in.text();
      case "records" -> in.fields(partition -> in.elements(() -> readEntry(in)));
      default -> {
        return false;
      }
    }
    return true;
  }

  boolean isPresent() {
    return MSK.equals(eventSource) || SELF_MANAGED.equals(eventSource);
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /**
   * Its topic among those that are bound. One that is not feeds the stream of its name, or else the
   * only stream.
   */
  Topic topic(List<Topic> bound, List<String> streams) {
    String name = required(entries.get(0).topic, "topic");
    boolean isMsk = MSK.equals(eventSource);
    String cluster =
        isMsk ? required(arn, "eventSourceArn") : required(brokers, "bootstrapServers");
    List<String> hosts = List.of(cluster.split("\\s*,\\s*", -1)).stream().sorted().toList();
    List<Topic> alike =
        bound.stream()
            .filter(topic -> topic.name().equals(name))
            .filter(
                topic ->
                    isMsk ? topic.cluster().equals(cluster) : !topic.cluster().startsWith("arn:"))
            .toList();
    List<Topic> found =
        alike.size() < 2
            ? alike
            : alike.stream()
                .filter(one -> one.brokers().stream().anyMatch(hosts::contains))
                .toList();
    if (found.size() == 1) {
      return found.get(0);
    }
    if (!alike.isEmpty() || (streams.size() != 1 && !streams.contains(name))) {
      throw new TineException(
          TineException.Kind.NOT_FOUND,
          "TINE_TOPICS must bind the topic %s of %s to one stream. This topology has: %s."
              .formatted(name, cluster, String.join(", ", streams)));
    }
    String stream = streams.contains(name) ? name : streams.get(0);
    return new Topic(stream, name, String.join(",", hosts), List.of(), 1, "");
  }

  /**
   * Its records, each with its place and its arrival.
   *
   * @param firstOffsets that of each partition's first record, as far as they are known
   */
  List<Message> messages(Topic topic, String topicId, Map<Integer, Long> firstOffsets, long now) {
    date(now);
    String source = topic.source();
    List<Message> messages = new ArrayList<>(entries.size());
    Map<Long, Entry> lastOfPartition = new HashMap<>();
    Entry before = null;
    for (Entry entry : entries) {
      if (before != null && before.partition != entry.partition) {
        lastOfPartition.put(before.partition, before);
        before = lastOfPartition.get(entry.partition);
      }
      check(entry, before, topic, messages.size() + 1);
      messages.add(
          new Message(
              new Identity.InTopic(
                  source,
                  topic.version(),
                  (int) entry.partition,
                  entry.offset,
                  entry.appended,
                  topicId,
                  firstOffsets.getOrDefault((int) entry.partition, 0L)),
              entry.arrived,
              entry.value == null ? Bytes.EMPTY : new Bytes(entry.value),
              Message.Form.SENT,
              new Metadata(
                  entry.key == null ? null : new Bytes(entry.key),
                  entry.headers,
                  entry.timestamp,
                  entry.value == null)));
      before = entry;
    }
    return messages;
  }

  /**
   * A producer may give a record any timestamp, or none. But it has not arrived later than now, nor
   * than the next of its partition. Dated now, it would make the rest of a backlog late.
   */
  private void date(long now) {
    Entry next = null;
    for (int i = entries.size() - 1; i >= 0; i--) {
      Entry entry = entries.get(i);
      if (entry.timestamp > 0 && entry.timestamp <= now + Message.SKEW_MILLIS) {
        entry.arrived = Math.min(entry.timestamp, now);
      } else {
        entry.arrived = next != null && next.partition == entry.partition ? next.arrived : now;
      }
      next = entry;
    }
  }

  /** A partition's offset is only the last one applied, so it would drop a record out of order. */
  private static void check(Entry entry, @Nullable Entry before, Topic topic, int number) {
    String fault = null;
    if (!topic.name().equals(entry.topic)) {
      fault = "is not of the topic " + topic.name() + ", as the first is";
    } else if (entry.partition < 0 || entry.partition > Integer.MAX_VALUE) {
      fault = "has no partition";
    } else if (entry.offset < 0) {
      fault = "has no offset";
    } else if (before != null && entry.offset <= before.offset) {
      fault = "is out of order: its offset, %s, follows %s".formatted(entry.offset, before.offset);
    }
    if (fault != null) {
      throw new TineException(
          TineException.Kind.BAD_REQUEST, "Record %s of the event %s.".formatted(number, fault));
    }
  }

  private void readEntry(JsonCursor in) {
    Entry entry = new Entry();
    in.fields(
        field -> {
          switch (field) {
            case "topic" -> entry.topic = in.text();
            case "partition" -> entry.partition = in.whole();
            case "offset" -> entry.offset = in.whole();
            case "timestamp" -> entry.timestamp = in.whole();
            case "timestampType" -> entry.appended = "LOG_APPEND_TIME".equals(in.text());
            case "key" -> entry.key = in.base64();
            case "value" -> entry.value = in.base64();
            case "headers" -> entry.headers = headers(in);
            default -> {}
          }
        });
    entries.add(entry);
  }

  /** Each is an object of one field, whose bytes are numbers that may have a sign. */
  private static List<Metadata.Header> headers(JsonCursor in) {
    List<Metadata.Header> headers = new ArrayList<>();
    in.elements(
        () ->
            in.fields(
                name -> {
                  ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                  in.elements(() -> bytes.write((int) in.whole()));
                  headers.add(new Metadata.Header(name, new Bytes(bytes.toByteArray())));
                }));
    return headers;
  }

  private static String required(@Nullable String value, String field) {
    if (value == null || value.isEmpty()) {
      throw new TineException(TineException.Kind.BAD_REQUEST, "The event has no " + field + ".");
    }
    return value;
  }
}
