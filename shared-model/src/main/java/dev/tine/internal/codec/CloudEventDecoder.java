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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A record in the JSON format of CloudEvents, with its data as one of the user's types. */
public final class CloudEventDecoder<D> implements Decoded.AtOnce<CloudEvent<D>>, JsonReader {
  /** The attribute that says what the data is, which the binary mode puts in Content-Type. */
  public static final String CONTENT_TYPE = "datacontenttype";

  /** The attribute that every CloudEvent has. */
  public static final String VERSION = "specversion";

  private static final String DATA = "data";
  private static final String BASE64 = "data_base64";
  private static final String TIME = "time";
  private static final Set<String> INCIDENTAL =
      Set.of(CONTENT_TYPE, BASE64, "traceparent", "tracestate");
  private static final Pattern LIKE_TIME =
      Pattern.compile(
          "(?i)(@|event_?)?(time|time_?stamp|ts|date|date_?time)|(created|occurred)(_?at)?");
  private static final Pattern JSON_TYPE = Pattern.compile("(?is)[^;]*[/+]json\\s*(;.*)?");

  private final TextCodec text = new TextCodec();
  private final StrictJson json;
  private final Class<D> dataType;
  private final ObjectReader dataReader;
  private final ObjectReader timeReader;
  private final ObjectReader textReader;
  private final boolean timesOnArrival;

  public CloudEventDecoder(Class<D> dataType, TimeRules times, Spelling spelling) {
    this(dataType, times, spelling, false);
  }

  /** Takes whether an event with no time gets that of the {@link Metadata} attached to it. */
  public CloudEventDecoder(
      Class<D> dataType, TimeRules times, Spelling spelling, boolean timesOnArrival) {
    this.timesOnArrival = timesOnArrival;
    this.json = new StrictJson(times, spelling);
    this.dataType = dataType;
    this.dataReader = json.readerFor(dataType);
    this.timeReader = json.readerFor(Instant.class);
    this.textReader = json.readerFor(String.class);
  }

  static boolean timesOnArrival(Decoder<?> decoder) {
    return decoder instanceof CloudEventDecoder<?> events && events.timesOnArrival;
  }

  @Override
  public Decoded<CloudEvent<D>> read(byte[] record) {
    ObjectNode event = parse(record);
    Map<String, String> attributes = new HashMap<>();
    for (Map.Entry<String, JsonNode> field : event.properties()) {
      String name = field.getKey();
      if (isAttribute(name, field.getValue())) {
        attributes.put(name, spelt(name, field.getValue()));
      }
    }
    Metadata arrival = timesOnArrival && !attributes.containsKey(TIME) ? Metadata.in(record) : null;
    if (arrival != null) {
      attributes.keySet().forEach(CloudEventDecoder::requireNoMisnamedTime);
      attributes.put(TIME, Instant.ofEpochMilli(arrival.timestamp()).toString());
    }
    JsonNode data = data(event);
    Object value =
        data == null || dataType == JsonNode.class ? data : json.readField(dataReader, DATA, data);
    return new Decoded<>(
        new CloudEvent<>(attributes, dataType.cast(value)), () -> canonical(event, data));
  }

  /** The time of arrival in its place would put a late event in the wrong window. */
  private static void requireNoMisnamedTime(String attribute) {
    if (LIKE_TIME.matcher(attribute).matches()) {
      throw new IllegalArgumentException(
          "The CloudEvent has '%s' and no 'time'. Give its time under that name."
              .formatted(attribute));
    }
  }

  private ObjectNode parse(byte[] record) {
    return checked(json.tree(timesOnArrival ? Metadata.copyOfRecord(record) : record));
  }

  @Override
  public byte[] canonical(byte[] record) {
    ObjectNode event = parse(record);
    return canonical(event, data(event));
  }

  /**
   * Leaves out tracing, which differs from one try to the next, and all that the binary mode spells
   * in another way than the structured one. It changes the event.
   */
  private byte[] canonical(ObjectNode event, @Nullable JsonNode data) {
    for (var fields = event.properties().iterator(); fields.hasNext(); ) {
      Map.Entry<String, JsonNode> field = fields.next();
      if (field.getValue().isNull() || INCIDENTAL.contains(field.getKey())) {
        fields.remove();
      } else if (!field.getValue().isTextual() && !field.getKey().equals(DATA)) {
        field.setValue(TextNode.valueOf(field.getValue().asText()));
      }
    }
    if (timesOnArrival) {
      event.remove(TIME);
    }
    if (data != null) {
      event.set(DATA, data);
    }
    return CanonicalJson.of(event, json);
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

  /** Checks the form of an event's attributes, and gives its time the form of an Instant's text. */
  private ObjectNode checked(JsonNode tree) {
    if (!(tree instanceof ObjectNode event) || !tree.path(VERSION).asText().equals("1.0")) {
      throw new IllegalArgumentException(
          "The record is not a CloudEvent of version 1.0: it needs \"specversion\": \"1.0\".");
    }
    for (Map.Entry<String, JsonNode> field : event.properties()) {
      String name = field.getKey();
      JsonNode value = field.getValue();
      if (name.equals(TIME) && !value.isNull()) {
        field.setValue(TextNode.valueOf(time(value)));
      } else if (value.isContainerNode() && isAttribute(name, value)) {
        throw new IllegalArgumentException(
            "The CloudEvent's attribute '%.100s' must be text, a number or a boolean."
                .formatted(name));
      }
    }
    return event;
  }

  private static boolean isAttribute(String name, JsonNode value) {
    return !value.isNull() && !name.equals(DATA) && !name.equals(BASE64);
  }

  private String time(JsonNode value) {
    Instant usual = value.isTextual() ? IsoTime.usual(value.textValue()) : null;
    return usual == null
        ? json.readField(timeReader, TIME, value).toString()
        : IsoTime.plain(usual, value.textValue());
  }

  private String spelt(String name, JsonNode value) {
    return name.equals(VERSION)
            || name.equals(TIME)
            || (value.isTextual() && PlainText.isPlainAscii(value.textValue()))
        ? value.asText()
        : (String) json.readField(textReader, name, value);
  }

  private @Nullable JsonNode data(JsonNode event) {
    if (!event.hasNonNull(BASE64)) {
      return event.hasNonNull(DATA) ? event.get(DATA) : null;
    }
    if (event.hasNonNull(DATA)) {
      throw new IllegalArgumentException("The CloudEvent has both 'data' and 'data_base64'.");
    }
    try {
      if (!event.path(BASE64).isTextual()) {
        throw new IllegalArgumentException("It must be base64 text.");
      }
      byte[] bytes = Base64.getDecoder().decode(event.path(BASE64).textValue());
      JsonNode data = fromBytes(bytes, event.path(CONTENT_TYPE).asText());
      return data.isNull() ? null : data;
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
