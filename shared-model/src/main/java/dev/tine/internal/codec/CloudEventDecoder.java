package dev.tine.internal.codec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tine.CloudEvent;
import dev.tine.Decoder;
import dev.tine.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A record in the JSON format of CloudEvents, with its data as one of the user's types. */
public final class CloudEventDecoder<D> implements Decoder<CloudEvent<D>>, JsonReader {
  /** The attribute that says what the data is, which the binary mode puts in Content-Type. */
  public static final String CONTENT_TYPE = "datacontenttype";

  /** The attribute that every CloudEvent has. */
  public static final String VERSION = "specversion";

  private static final String DATA = "data";
  private static final String BASE64 = "data_base64";
  private static final String TIME = "time";
  private static final Pattern JSON_TYPE = Pattern.compile("(?is)[^;]*[/+]json\\s*(;.*)?");

  private final TextCodec text = new TextCodec();
  private final StrictJson json;
  private final Class<D> dataType;
  private final ObjectReader dataReader;
  private final ObjectReader timeReader;
  private final ObjectReader textReader;

  public CloudEventDecoder(Class<D> dataType, TimeRules times, Spelling spelling) {
    this.json = new StrictJson(times, spelling);
    this.dataType = dataType;
    this.dataReader = json.readerFor(dataType);
    this.timeReader = json.readerFor(Instant.class);
    this.textReader = json.readerFor(String.class);
  }

  @Override
  public CloudEvent<D> decode(byte[] record) {
    JsonNode event = json.tree(record);
    Map<String, String> attributes = attributes(event);
    attributes.replaceAll(
        (name, written) ->
            name.equals(VERSION) || name.equals(TIME)
                ? written
                : (String) json.readField(textReader, name, event.path(name)));
    return new CloudEvent<>(
        attributes,
        data(event)
            .map(data -> dataType.cast(json.readField(dataReader, DATA, data)))
            .orElse(null));
  }

  /**
   * Leaves out tracing, which differs from one try to the next, and all that the binary mode spells
   * in another way than the structured one.
   */
  @Override
  public byte[] canonical(byte[] record) {
    JsonNode event = json.tree(record);
    ObjectNode plain = JsonNodeFactory.instance.objectNode();
    attributes(event).forEach(plain::put);
    plain.remove(List.of(CONTENT_TYPE, "traceparent", "tracestate"));
    data(event).ifPresent(data -> plain.set(DATA, data));
    return json.write(JsonDecoder.canonical(plain));
  }

  /**
   * Writes an event that came in the binary mode, with its attributes apart from its data, as the
   * record that the structured mode would have sent. Data that cannot be read is kept as base64, so
   * that the event's dead letter has all of it.
   */
  public byte[] structured(Map<String, String> attributes, byte[] data) {
    ObjectNode event = JsonNodeFactory.instance.objectNode();
    new TreeMap<>(attributes).forEach(event::put);
    if (data.length > 0) {
      try {
        event.set(DATA, fromBytes(data, attributes.getOrDefault(CONTENT_TYPE, "")));
      } catch (IllegalArgumentException unreadable) {
        event.put(BASE64, Base64.getEncoder().encodeToString(data));
      }
    }
    return json.write(event);
  }

  @Override
  public Framing framing() {
    return Framing.JSON;
  }

  @Override
  public List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    fields.add(new Field(List.of(VERSION), Field.Kind.TEXT, false));
    for (String name : List.of("id", "source", "type", "subject")) {
      fields.addAll(json.describe(String.class).fields(name));
    }
    fields.addAll(json.describe(Instant.class).fields(TIME));
    fields.addAll(json.describe(dataType).fields(DATA));
    return fields;
  }

  private Map<String, String> attributes(JsonNode event) {
    if (!event.path(VERSION).asText().equals("1.0")) {
      throw new IllegalArgumentException(
          "The record is not a CloudEvent of version 1.0: it needs \"specversion\": \"1.0\".");
    }
    Map<String, String> attributes = new TreeMap<>();
    event.forEachEntry(
        (name, value) -> {
          if (!value.isNull() && !name.equals(DATA) && !name.equals(BASE64)) {
            attributes.put(name, attribute(name, value));
          }
        });
    return attributes;
  }

  private String attribute(String name, JsonNode value) {
    if (name.equals(TIME)) {
      return json.readField(timeReader, TIME, value).toString();
    }
    if (value.isContainerNode()) {
      throw new IllegalArgumentException(
          "The CloudEvent's attribute '%.100s' must be text, a number or a boolean."
              .formatted(name));
    }
    return value.asText();
  }

  private Optional<JsonNode> data(JsonNode event) {
    if (!event.hasNonNull(BASE64)) {
      return Optional.ofNullable(event.get(DATA)).filter(data -> !data.isNull());
    }
    if (event.hasNonNull(DATA)) {
      throw new IllegalArgumentException("The CloudEvent has both 'data' and 'data_base64'.");
    }
    try {
      if (!event.path(BASE64).isTextual()) {
        throw new IllegalArgumentException("It must be base64 text.");
      }
      byte[] bytes = Base64.getDecoder().decode(event.path(BASE64).textValue());
      return Optional.of(fromBytes(bytes, event.path(CONTENT_TYPE).asText()))
          .filter(data -> !data.isNull());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The CloudEvent's data cannot be read. " + e.getMessage(), e);
    }
  }

  /** The JSON value that stands for data which came as bytes. Jackson reads bytes from base64. */
  private JsonNode fromBytes(byte[] data, String contentType) {
    if (dataType == byte[].class) {
      return TextNode.valueOf(Base64.getEncoder().encodeToString(data));
    }
    if (dataType == String.class && !JSON_TYPE.matcher(contentType).matches()) {
      return TextNode.valueOf(text.decode(data));
    }
    return json.tree(data);
  }
}
