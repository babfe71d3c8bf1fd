package dev.tine.internal.sim;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tine.internal.read.Queries;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads whole states and all dead letters, through the pages that a client would ask for. */
public record Contents(Queries queries) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A pending dead letter with all its bytes. */
  public record Letter(String id, String stream, Bytes data, String cause) {}

  public static JsonNode parse(String reply) {
    try {
      return JSON.readTree(reply);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The items of every page, given the call that answers a cursor. */
  public static List<JsonNode> items(Function<@Nullable String, String> pages) {
    List<JsonNode> items = new ArrayList<>();
    String cursor = null;
    do {
      JsonNode page = parse(pages.apply(cursor));
      page.path("items").forEach(items::add);
      cursor = page.path("cursor").textValue();
    } while (cursor != null);
    return items;
  }

  /** The parts of an item's key. */
  public static List<String> keyOf(JsonNode item) {
    JsonNode key = item.path("key");
    return key.isArray() ? key.valueStream().map(JsonNode::asText).toList() : List.of(key.asText());
  }

  /** Every key of a state with its value. Nothing may be writing meanwhile. */
  public <K, R> Map<K, R> of(StateSpec<K, ?, R> state) {
    Map<K, R> values = new LinkedHashMap<>();
    for (JsonNode item : items(cursor -> queries.export(state.name(), cursor))) {
      String key = state.keys().prefix(keyOf(item));
      values.put(state.keys().decode(key), queries.values(state, List.of(key)).get(0));
    }
    return values;
  }

  /** The pending dead letters. Nothing may be resolving them meanwhile. */
  public List<Letter> deadLetters() {
    List<Letter> letters = new ArrayList<>();
    for (JsonNode item : items(queries::deadLetters)) {
      String id = item.path("id").asText();
      ByteArrayOutputStream data = new ByteArrayOutputStream();
      while (data.size() < item.path("size").asInt()) {
        String part = parse(queries.deadLetter(id, data.size())).path("data").asText();
        data.writeBytes(Base64.getDecoder().decode(part));
      }
      letters.add(
          new Letter(
              id,
              item.path("stream").asText(),
              new Bytes(data.toByteArray()),
              item.path("cause").asText()));
    }
    return letters;
  }
}
