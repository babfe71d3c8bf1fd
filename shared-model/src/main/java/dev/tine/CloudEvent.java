package dev.tine;

import dev.tine.internal.codec.IsoTime;
import dev.tine.internal.codec.PlainAttributes;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An event in the CloudEvents 1.0 format, as {@link Decoders#cloudEvents} reads it.
 *
 * <p>The format lets an event leave out its subject, its time and its data. Asking for one that is
 * missing throws {@link IllegalArgumentException}, so the event becomes a dead letter that names
 * it. To take such events, ask {@link #attribute} or {@link #hasData} first.
 *
 * <p>When copies are compared, {@code datacontenttype}, {@code traceparent}, {@code tracestate} and
 * the spelling of {@code time} make no difference.
 *
 * @param <D> the type of the data
 */
public final class CloudEvent<D> {

  private final Map<String, String> attributes;
  private final String id;
  private final String source;
  private final String type;
  private final @Nullable String subject;
  private final @Nullable Instant time;
  private final @Nullable D data;

  /**
   * Makes an event.
   *
   * @param attributes by name, with {@code time} as {@link Instant#parse} reads it
   * @param data null for an event that has none
   * @throws IllegalArgumentException if {@code id}, {@code source} or {@code type} is missing or
   *     blank
   */
  public CloudEvent(Map<String, String> attributes, @Nullable D data) {
    if (attributes instanceof PlainAttributes plain) {
      this.attributes = plain;
      this.time = plain.time();
    } else {
      this.attributes = Map.copyOf(attributes);
      String when = attributes.get("time");
      this.time = when == null ? null : IsoTime.parse(when);
    }
    this.data = data;
    this.id = required("id", attributes);
    this.source = required("source", attributes);
    this.type = required("type", attributes);
    this.subject = attributes.get("subject");
  }

  /**
   * Returns a text that two events share exactly when they have the same source and id, which is
   * what makes them copies of one event. Give it to {@link Source#dedupeBy}.
   */
  public String identity() {
    return source().length() + ":" + source() + ":" + id();
  }

  /** Returns the id, which is unique only among the events of one source. */
  public String id() {
    return id;
  }

  /** Returns what produced the event. */
  public String source() {
    return source;
  }

  /** Returns the kind of event. */
  public String type() {
    return type;
  }

  /** Returns whom or what the event is about, or throws if it does not say. */
  public String subject() {
    return require("subject", subject);
  }

  /** Returns when it happened, or throws if the event does not say. */
  public Instant time() {
    return require("time", time);
  }

  /** Returns the data, or throws if the event has none. */
  public D data() {
    return require("data", data);
  }

  /** Tells whether the event has data. */
  public boolean hasData() {
    return data != null;
  }

  /**
   * Returns any attribute as text, such as {@code subject} or an extension like {@code
   * traceparent}.
   */
  public Optional<String> attribute(String name) {
    return Optional.ofNullable(attributes.get(name));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CloudEvent<?> that
        && attributes.equals(that.attributes)
        && Objects.equals(data, that.data);
  }

  @Override
  public int hashCode() {
    return Objects.hash(attributes, data);
  }

  @Override
  public String toString() {
    return "CloudEvent[attributes=" + new TreeMap<>(attributes) + ", data=" + data + "]";
  }

  private static String required(String name, Map<String, String> attributes) {
    String value = attributes.get(name);
    if (value == null || value.isBlank()) {
      throw missing(name);
    }
    return value;
  }

  private static <V> V require(String name, @Nullable V value) {
    if (value == null) {
      throw missing(name);
    }
    return value;
  }

  private static IllegalArgumentException missing(String name) {
    return new IllegalArgumentException("The CloudEvent has no '" + name + "'.");
  }
}
