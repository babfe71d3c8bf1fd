package dev.tine;

import dev.tine.internal.codec.IsoTime;
import java.time.Instant;
import java.util.List;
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
  private static final List<String> REQUIRED = List.of("id", "source", "type");

  private final Map<String, String> attributes;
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
    this.attributes = Map.copyOf(attributes);
    this.data = data;
    String when = attributes.get("time");
    this.time = when == null ? null : IsoTime.parse(when);
    for (String name : REQUIRED) {
      if (attributes.getOrDefault(name, "").isBlank()) {
        throw missing(name);
      }
    }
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
    return require("id", attributes.get("id"));
  }

  /** Returns what produced the event. */
  public String source() {
    return require("source", attributes.get("source"));
  }

  /** Returns the kind of event. */
  public String type() {
    return require("type", attributes.get("type"));
  }

  /** Returns whom or what the event is about, or throws if it does not say. */
  public String subject() {
    return require("subject", attributes.get("subject"));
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
