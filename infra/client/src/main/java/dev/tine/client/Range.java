package dev.tine.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import dev.tine.client.internal.Mapping;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some keys of a state. The methods that return a range give a narrower one, and {@link #stream}
 * reads it. A bound applies to the part after the prefix. If that is a window, the bound may also
 * be a time, which is compared with the window's start.
 *
 * @param <V> the type of a value
 */
public final class Range<V> {
  private final Api api;
  private final String state;
  private final Class<V> type;
  private final List<String> prefix;
  private final Map<String, String> bounds;

  /**
   * A key with its committed value.
   *
   * @param key the key's parts as text, with null for an optional part that is empty
   * @param <V> the type of the value
   */
  public record Entry<V>(List<@Nullable String> key, V value) {}

  private Range(
      Api api, String state, Class<V> type, List<String> prefix, Map<String, String> bounds) {
    this.api = api;
    this.state = state;
    this.type = type;
    this.prefix = prefix;
    this.bounds = bounds;
  }

  static <V> Range<V> of(Api api, String state, Class<V> type, List<String> prefix) {
    return new Range<>(api, state, type, prefix, Map.of());
  }

  /** Keeps the keys whose next part is this or a later one. */
  public Range<V> from(String bound) {
    return with("from", bound);
  }

  /** Keeps the keys whose next part is before this one. */
  public Range<V> to(String bound) {
    return with("to", bound);
  }

  /** Keeps the keys of the window with this name. */
  public Range<V> inWindow(String name) {
    return with("window", name);
  }

  /**
   * Reads the keys a page at a time, as they are consumed. All are of one txid, unless the state
   * has cells. A key whose value cannot be worked out, as after an overflow, ends the stream with a
   * {@link TineClientException} that names it.
   */
  public Stream<Entry<V>> stream() {
    boolean isExport = prefix.isEmpty() && !bounds.containsKey("from") && !bounds.containsKey("to");
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    prefix.forEach(part -> query.add("prefix=" + Api.encode(part)));
    bounds.forEach((name, bound) -> query.add(name + "=" + Api.encode(bound)));
    return api.pages("/state/" + Api.encode(state) + (isExport ? "/export" : "/range") + query)
        .flatMap(JsonNode::valueStream)
        .map(this::entry);
  }

  private Entry<V> entry(JsonNode item) {
    JsonNode key = item.path("key");
    if (item.hasNonNull("error")) {
      throw new TineClientException(
          0, "The key %s has no value. %s".formatted(key, item.get("error").asText()), null);
    }
    Stream<JsonNode> parts = key.isArray() ? key.valueStream() : Stream.of(key);
    return new Entry<>(
        parts.map(JsonNode::textValue).toList(), Mapping.value(item.path("value"), type));
  }

  private Range<V> with(String name, String bound) {
    Map<String, String> narrower = new TreeMap<>(bounds);
    if (narrower.put(name, bound) != null) {
      throw new IllegalStateException("This range has its '" + name + "' already.");
    }
    return new Range<>(api, state, type, prefix, narrower);
  }
}
