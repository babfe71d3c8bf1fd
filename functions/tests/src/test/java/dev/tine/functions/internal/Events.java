package dev.tine.functions.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Events with every field that AWS sends, made from the samples in {@code events/}. */
final class Events {
  static final ObjectMapper JSON = new ObjectMapper();

  private Events() {}

  /** The two kinds of API, in their default payload formats. */
  enum Gateway {
    HTTP_API,
    REST_API;

    ObjectNode get(String target) {
      return request("GET", URI.create(target), null);
    }

    ObjectNode post(String target, String body) {
      return request("POST", URI.create(target), body);
    }

    ObjectNode post(String target, String body, String idempotencyKey) {
      ObjectNode event = post(target, body);
      String header = this == HTTP_API ? "idempotency-key" : "Idempotency-Key";
      event.withObject("/headers").put(header, idempotencyKey);
      return event;
    }

    private ObjectNode request(String method, URI target, String body) {
      String query = Objects.toString(target.getRawQuery(), "");
      if (this == HTTP_API) {
        ObjectNode event = sample("http-api").put("rawPath", target.getPath());
        event.withObject("/requestContext/http").put("method", method);
        event.put("rawQueryString", query);
        return body == null ? event : event.put("body", body);
      }
      ObjectNode event = sample("rest-api").put("path", target.getRawPath());
      for (String pair : query.isEmpty() ? new String[0] : query.split("&")) {
        String[] sides = pair.split("=", 2);
        String value = URLDecoder.decode(sides[1], UTF_8);
        event.withObjectProperty("queryStringParameters").put(sides[0], value);
        event
            .withObjectProperty("multiValueQueryStringParameters")
            .withArrayProperty(sides[0])
            .add(value);
      }
      event.put("httpMethod", method).put("isBase64Encoded", body != null);
      return event.put("body", body == null ? null : body.getBytes(UTF_8));
    }
  }

  /** Records of a shard, numbered from {@code first} within the sample's 56 digits. */
  static ObjectNode kinesis(String shard, int first, List<String> texts) {
    ObjectNode event = sample("kinesis");
    ArrayNode records = event.withArrayProperty("Records");
    ObjectNode model = (ObjectNode) records.remove(0);
    for (int i = 0; i < texts.size(); i++) {
      ObjectNode record = model.deepCopy().put("eventID", shard + ":" + sequence(first + i));
      record
          .withObjectProperty("kinesis")
          .put("sequenceNumber", sequence(first + i))
          .put("data", texts.get(i).getBytes(UTF_8));
      records.add(record);
    }
    return event;
  }

  static String sequence(int number) {
    return "49%054d".formatted(number);
  }

  /** Messages of the sample "sqs" or "sqs-fifo", with the ids PREFIX0, PREFIX1 and so on. */
  static ObjectNode queue(String sample, String idPrefix, List<String> bodies) {
    ObjectNode event = sample(sample);
    ArrayNode records = event.withArrayProperty("Records");
    ObjectNode model = (ObjectNode) records.remove(0);
    for (int i = 0; i < bodies.size(); i++) {
      records.add(model.deepCopy().put("messageId", idPrefix + i).put("body", bodies.get(i)));
    }
    return event;
  }

  /** A sentence of distinct words. */
  static String words(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).collect(Collectors.joining(" "));
  }

  static ObjectNode sample(String name) {
    return (ObjectNode) parse(text(name));
  }

  static String text(String name) {
    try (InputStream in = Events.class.getResourceAsStream("/events/" + name + ".json")) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The body of a gateway's response, which must have this status. */
  static JsonNode body(int status, JsonNode response) {
    assertThat(response.path("statusCode").asInt()).as("%s", response).isEqualTo(status);
    return parse(response.get("body").asText());
  }
}
