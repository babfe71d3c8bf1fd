package dev.tine.functions.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tine.definition.internal.Variables;
import dev.tine.functions.internal.ServiceClient.Service;
import dev.tine.ingest.internal.Buffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;

/** A stand-in for Kinesis or SQS that can fail. The end-to-end tests use the emulators. */
final class StubBuffer implements AutoCloseable {
  final List<String> taken = new CopyOnWriteArrayList<>();
  final List<String> partitionKeys = new CopyOnWriteArrayList<>();
  volatile Predicate<String> throttles = text -> false;

  /** The status and body that stand in for the true reply, once the records are taken. */
  volatile Optional<Map.Entry<Integer, String>> garbled = Optional.empty();

  volatile Headers headers;
  private final Service service;
  private final HttpServer server;

  StubBuffer(Service service) {
    this.service = service;
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::answer);
    server.start();
  }

  /** This as the buffer of a stream. */
  Map<String, Buffer> of(String stream) {
    String url = "http://127.0.0.1:" + server.getAddress().getPort();
    String target =
        service == Service.SQS ? url + "/1/calls" : "arn:aws:kinesis:eu-west-1:1:stream/calls";
    return open(stream + "=" + target, stream);
  }

  Map<String, Buffer> open(String bindings, String stream) {
    String url = "http://127.0.0.1:" + server.getAddress().getPort();
    Map<String, String> variables =
        Map.of("AWS_REGION", "eu-west-1", Variables.KINESIS_ENDPOINT, url);
    return BoundBuffers.open(
        bindings,
        List.of(stream),
        name -> Optional.ofNullable(variables.get(name)),
        () -> AwsBasicCredentials.create("test", "test"),
        new RequestLog.None());
  }

  /** The event with which Lambda would deliver all that has been taken. */
  ObjectNode batch() {
    return service == Service.SQS
        ? Events.queue("sqs", "m", taken)
        : Events.kinesis("shardId-000000000001", 1, taken);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      headers = exchange.getRequestHeaders();
      JsonNode request = Events.JSON.readTree(exchange.getRequestBody());
      JsonNode reply = service == Service.SQS ? send(request) : put(request);
      Map.Entry<Integer, String> sent = garbled.orElse(Map.entry(200, reply.toString()));
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(sent.getKey(), 0);
      exchange.getResponseBody().write(sent.getValue().getBytes(UTF_8));
    }
  }

  private JsonNode send(JsonNode request) {
    ObjectNode reply = Events.JSON.createObjectNode();
    for (JsonNode entry : request.get("Entries")) {
      String id = entry.get("Id").asText();
      if (request.get("Entries").size() <= 10 && take(entry.get("MessageBody").asText())) {
        reply.withArrayProperty("Successful").addObject().put("Id", id);
      } else {
        reply.withArrayProperty("Failed").addObject().put("Id", id).put("Code", "SlowDown");
      }
    }
    return reply;
  }

  private JsonNode put(JsonNode request) throws IOException {
    ObjectNode reply = Events.JSON.createObjectNode();
    for (JsonNode record : request.get("Records")) {
      ObjectNode result = reply.withArrayProperty("Records").addObject();
      if (take(new String(record.get("Data").binaryValue(), UTF_8))) {
        partitionKeys.add(record.get("PartitionKey").asText());
        result.put("SequenceNumber", Events.sequence(taken.size()));
      } else {
        result.put("ErrorCode", "SlowDown");
      }
    }
    return reply;
  }

  private boolean take(String text) {
    return !throttles.test(text) && taken.add(text);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
