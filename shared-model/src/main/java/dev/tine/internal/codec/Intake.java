package dev.tine.internal.codec;

import dev.tine.Decoder;
import dev.tine.Envelope;
import dev.tine.internal.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a stream gets from the bytes that were sent to its records.
 *
 * <p>Only text that goes to one of the built-in readers of JSON is cut as JSON. A decoder or an
 * envelope of the user's gets its bytes as they came, since it may want an array or a line.
 *
 * @param envelopes the outermost first
 * @param decoder that of the records themselves
 * @param attaches whether the stream reads metadata, which is then attached to each record
 * @param tombstones whether a message with no value is a record
 */
public record Intake(
    List<Envelope> envelopes, Decoder<?> decoder, boolean attaches, boolean tombstones) {
  /** That of a stream with these envelopes and this decoder. */
  public static Intake of(List<Envelope> envelopes, Decoder<?> decoder) {
    return decoder instanceof MetadataDecoder<?, ?> outer
        ? new Intake(envelopes, outer.values(), true, outer.tombstones())
        : new Intake(envelopes, decoder, CloudEventDecoder.timesOnArrival(decoder), false);
  }

  /** The same, where no record may get its time from its arrival. */
  public Intake withOwnTimes() {
    return CloudEventDecoder.timesOnArrival(decoder)
        ? new Intake(envelopes, decoder, false, false)
        : this;
  }

  /**
   * A record, or bytes that could not be opened.
   *
   * @param unwrapped whether envelopes have come off it. If not, its replay goes through those that
   *     the stream has by then.
   * @param failure why it could not be opened, or null if it is a record
   */
  @SuppressWarnings("ArrayRecordComponent") // Contents are never compared.
  public record Content(byte[] data, boolean unwrapped, @Nullable Throwable failure) {}

  /** Whether a message that has no metadata is one record as it is. */
  public boolean takesWhole() {
    return !attaches && cutsNothing();
  }

  private boolean cutsNothing() {
    return envelopes.isEmpty() && !(decoder instanceof JsonReader);
  }

  /** How a request's body or a file is cut into messages for this stream. */
  public Framing framing() {
    Object first = envelopes.isEmpty() ? decoder : envelopes.get(0);
    return first instanceof JsonReader json ? json.framing() : Framing.LINES;
  }

  /**
   * The fields that the columns of a table can fill. There are none unless messages are records.
   */
  public List<Field> fields() {
    return envelopes.isEmpty() && decoder instanceof JsonReader json ? json.fields() : List.of();
  }

  /** The decoder, if the stream takes CloudEvents with nothing around them. */
  public Optional<CloudEventDecoder<?>> cloudEvents() {
    return envelopes.isEmpty() && decoder instanceof CloudEventDecoder<?> events
        ? Optional.of(events)
        : Optional.empty();
  }

  /**
   * Opens a message. Of several JSON documents in it, one that cannot be opened spares the others.
   *
   * @param metadata what its source says of it, if anything
   * @param arrived the epoch millisecond that is otherwise its timestamp
   * @param unwrapped whether its envelopes are off already, as those of a dead letter may be
   * @param blame returns what was thrown if the message is at fault, and throws it if not
   * @return its records as they are decoded and stored
   */
  public List<Content> open(
      byte[] message,
      @Nullable Metadata metadata,
      long arrived,
      boolean unwrapped,
      UnaryOperator<Throwable> blame) {
    List<Content> contents;
    if (metadata == null) {
      contents = openValue(message, unwrapped, blame);
    } else if (decoder instanceof CloudEventDecoder<?> events
        && envelopes.isEmpty()
        && KafkaCloudEvent.isIn(metadata)) {
      // An event that has no data has no value either, and counts all the same.
      contents = List.of(binary(events, message, metadata, unwrapped, blame));
      metadata = metadata.withValue();
    } else if (metadata.tombstone()) {
      contents = tombstones ? List.of(new Content(message, false, null)) : List.of();
    } else {
      contents = openValue(message, unwrapped, blame);
    }
    for (int i = 0; i < contents.size(); i++) {
      if (attaches || Metadata.isAttached(contents.get(i).data())) {
        Metadata own = metadata == null ? Metadata.at(arrived) : metadata;
        return contents.stream().map(one -> attach(own, arrived, one)).toList();
      }
    }
    return contents;
  }

  /**
   * Headers are kept only if they are read, or may be when a dead letter is replayed. An event is
   * not dated by a timestamp that is missing, or was yet to come when it arrived.
   */
  private Content attach(Metadata metadata, long arrived, Content content) {
    boolean timeAlone = CloudEventDecoder.timesOnArrival(decoder) && content.failure() == null;
    long time = metadata.timestamp() <= 0 ? arrived : Math.min(metadata.timestamp(), arrived);
    Metadata kept = timeAlone ? Metadata.at(time) : metadata;
    return new Content(kept.attachTo(content.data()), content.unwrapped(), content.failure());
  }

  private static Content binary(
      CloudEventDecoder<?> events,
      byte[] value,
      Metadata metadata,
      boolean isStructured,
      UnaryOperator<Throwable> blame) {
    try {
      return new Content(
          isStructured ? value : KafkaCloudEvent.structured(metadata, value, events), true, null);
    } catch (Throwable e) {
      return new Content(value, false, blame.apply(e));
    }
  }

  private List<Content> openValue(
      byte[] message, boolean unwrapped, UnaryOperator<Throwable> blame) {
    try {
      if (cutsNothing()) {
        return List.of(new Content(message, unwrapped, null));
      }
      if (unwrapped || envelopes.isEmpty()) {
        return contents(unwrap(List.of(message), List.of()), unwrapped);
      }
      if (envelopes.get(0) instanceof JsonEnvelope outermost) {
        return openEach(outermost, message, blame);
      }
      return contents(unwrap(List.of(message), envelopes), true);
    } catch (Throwable e) {
      return List.of(new Content(message, unwrapped, blame.apply(e)));
    }
  }

  private List<Content> openEach(
      JsonEnvelope outermost, byte[] message, UnaryOperator<Throwable> blame) {
    List<byte[]> documents = outermost.documents(message);
    List<Envelope> inner = envelopes.subList(1, envelopes.size());
    List<Content> contents = new ArrayList<>();
    Budget budget = new Budget();
    for (byte[] document : documents) {
      List<Content> more;
      try {
        more = contents(unwrap(outermost.contents().apply(document), inner), true);
      } catch (TooMuch e) {
        throw e;
      } catch (Throwable e) {
        more =
            List.of(new Content(documents.size() == 1 ? message : document, false, blame.apply(e)));
      }
      more.forEach(content -> budget.spend(content.data()));
      contents.addAll(more);
    }
    return contents;
  }

  private List<byte[]> unwrap(List<byte[]> wrapped, List<Envelope> layers) {
    List<byte[]> records = wrapped;
    for (Envelope envelope : layers) {
      records = openAll(bytes -> envelope.open(bytes.clone()), records);
    }
    return decoder instanceof JsonReader json
        ? openAll(bytes -> JsonEnvelope.values(bytes, json.framing()), records)
        : records;
  }

  private static List<byte[]> openAll(Envelope envelope, List<byte[]> outer) {
    List<byte[]> inner = new ArrayList<>(outer.size());
    Budget budget = new Budget();
    for (byte[] wrapped : outer) {
      for (byte[] record : envelope.open(wrapped)) {
        budget.spend(record);
        inner.add(record);
      }
    }
    return inner;
  }

  private static List<Content> contents(List<byte[]> records, boolean unwrapped) {
    List<Content> contents = new ArrayList<>(records.size());
    for (byte[] record : records) {
      contents.add(new Content(record, unwrapped, null));
    }
    return contents;
  }

  /** Counts what one message opens into against the limits. */
  private static final class Budget {
    private int records;
    private long bytes;

    void spend(byte[] record) {
      bytes += record.length;
      if (++records > Limits.RECORDS_PER_MESSAGE || bytes > Limits.UNZIPPED_BYTES) {
        throw new TooMuch();
      }
    }
  }

  /** Fails the whole message, where any other failure is that of one document. */
  private static final class TooMuch extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    TooMuch() {
      super(
          "A message may hold at most %s records and %s bytes."
              .formatted(Limits.RECORDS_PER_MESSAGE, Limits.UNZIPPED_BYTES));
    }
  }
}
