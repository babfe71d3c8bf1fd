package dev.tine;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.codec.ChangeDecoder;
import dev.tine.internal.codec.CloudEventDecoder;
import dev.tine.internal.codec.JsonDecoder;
import dev.tine.internal.codec.MetadataDecoder;
import dev.tine.internal.codec.TextDecoder;
import dev.tine.internal.codec.TimeRules;

/** The built-in decoders. */
public final class Decoders {
  private Decoders() {}

  /** Reads a record as UTF-8 text, without a leading byte order mark. Other bytes are refused. */
  public static Decoder<String> text() {
    return new TextDecoder();
  }

  /** Passes a record on as it is. */
  public static Decoder<byte[]> bytes() {
    return record -> record;
  }

  /**
   * Reads a record as {@code values} does, along with its key, its headers and its timestamp.
   *
   * <pre>{@code
   * topology.newStream("events", Decoders.withMetadata(Decoders.text()))
   *     .map(record -> record.key().orElseThrow() + " " + record.value())
   * }</pre>
   *
   * <p>Two records say the same thing if their values do.
   */
  public static <T> Decoder<Delivered<T>> withMetadata(Decoder<T> values) {
    return new MetadataDecoder<T, Delivered<T>>(values, false, Delivered::new);
  }

  /** Like {@link #withMetadata}, and also gives Kafka's tombstones, which other decoders skip. */
  public static <T> Decoder<Delivered<T>> withTombstones(Decoder<T> values) {
    return new MetadataDecoder<T, Delivered<T>>(values, true, Delivered::new);
  }

  /**
   * Reads a record of UTF-8 JSON as a {@code type}, usually a Java record, with Jackson and its
   * annotations. Unknown fields are ignored, and missing ones are null. Decimals are exact, and a
   * number may come as a string.
   *
   * <p>It refuses what could be misread: a primitive that is missing or null, a fraction or an
   * overflow in a whole number, a number as a time or an enum, a repeated key, anything after the
   * value, nesting past 64 levels, and text that has a plainer {@link Spelling}. To refuse more,
   * throw from the record's constructor.
   *
   * <p>Two records say the same thing if they differ only in the order of keys, white space,
   * escapes and the spelling of numbers.
   *
   * @throws IllegalArgumentException if the type has a primitive that no constructor takes, since a
   *     missing field would leave it at zero, or a {@code Date} or a {@code Calendar}
   */
  public static <T> Decoder<T> json(Class<T> type) {
    return json(type, Spelling.STRICT);
  }

  /** Like {@link #json(Class)}, for records whose times are numbers or have no offset. */
  public static <T> Decoder<T> json(Class<T> type, Times times) {
    return json(type, times, Spelling.STRICT);
  }

  /** Like {@link #json(Class)}, for records whose text may not be in its plain spelling. */
  public static <T> Decoder<T> json(Class<T> type, Spelling spelling) {
    return new JsonDecoder<>(type, TimeRules.OFFSET_ONLY, requireNonNull(spelling));
  }

  /** Like {@link #json(Class)}, with rules for both times and text. */
  public static <T> Decoder<T> json(Class<T> type, Times times, Spelling spelling) {
    return new JsonDecoder<>(type, times.rules, requireNonNull(spelling));
  }

  /**
   * Reads CloudEvents 1.0 in JSON, with their data read as {@link #json(Class)} reads a {@code
   * dataType}. Data that is not JSON can be read as a {@code String} or a {@code byte[]}.
   *
   * <pre>{@code
   * topology.newStream("events", Decoders.cloudEvents(Tokens.class))
   *     .dedupeBy(CloudEvent::identity, Duration.ofDays(30))
   * }</pre>
   *
   * <p>Two events say the same thing if their data and their attributes do, apart from {@code
   * datacontenttype}. The spelling of the time makes no difference, and neither does whether an
   * extension is a number or text.
   */
  public static <D> Decoder<CloudEvent<D>> cloudEvents(Class<D> dataType) {
    return cloudEvents(dataType, Spelling.STRICT);
  }

  /** Like {@link #cloudEvents(Class)}, for events whose times are numbers or have no offset. */
  public static <D> Decoder<CloudEvent<D>> cloudEvents(Class<D> dataType, Times times) {
    return cloudEvents(dataType, times, Spelling.STRICT);
  }

  /** Like {@link #cloudEvents(Class)}, with a rule for the text of attributes and data alike. */
  public static <D> Decoder<CloudEvent<D>> cloudEvents(Class<D> dataType, Spelling spelling) {
    return new CloudEventDecoder<>(dataType, TimeRules.OFFSET_ONLY, requireNonNull(spelling));
  }

  /** Like {@link #cloudEvents(Class)}, with rules for both times and text. */
  public static <D> Decoder<CloudEvent<D>> cloudEvents(
      Class<D> dataType, Times times, Spelling spelling) {
    return new CloudEventDecoder<>(dataType, times.rules, requireNonNull(spelling));
  }

  /**
   * Like {@link #cloudEvents(Class, Spelling)}, for producers that leave the time out or set it
   * anew for each try. An event with no time gets that of its arrival, also in a rebuild, and two
   * events that differ only in their time say the same thing. On a stream with {@link
   * Source#idsBySubject}, each event still needs a time of its own. So does one with an attribute
   * such as {@code timestamp}, which was likely meant as its time.
   */
  public static <D> Decoder<CloudEvent<D>> cloudEventsTimedOnArrival(
      Class<D> dataType, Spelling spelling) {
    return new CloudEventDecoder<>(dataType, TimeRules.OFFSET_ONLY, requireNonNull(spelling), true);
  }

  /**
   * Reads the changes of a DynamoDB table, with each item read as {@link #json(Class)} reads a
   * {@code type}. With any other decoder, an update or a delete is a dead letter. A plain item, as
   * from another source, is an insert.
   */
  public static <T> Decoder<Change<T>> changes(Class<T> type) {
    return changes(json(type));
  }

  /** Like {@link #changes(Class)}, with a decoder for the JSON of an item. */
  public static <T> Decoder<Change<T>> changes(Decoder<T> items) {
    return new ChangeDecoder<>(requireNonNull(items), false);
  }

  /**
   * Like {@link #changes(Decoder)}, for a stream that keeps only each item's latest form. An item
   * that has no earlier form, because it is new in its table or could not be read, comes as a
   * {@code LOAD}. So mending an item in its table is enough, and an {@code INSERT} is always a
   * plain record from another source.
   */
  public static <T> Decoder<Change<T>> changesForLookup(Decoder<T> items) {
    return new ChangeDecoder<>(requireNonNull(items), true);
  }
}
