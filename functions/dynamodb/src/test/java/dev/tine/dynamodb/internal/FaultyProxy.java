package dev.tine.dynamodb.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands between the real SDK and DynamoDB, and goes wrong in the ways that DynamoDB does. */
final class FaultyProxy implements AutoCloseable {
  enum Fault {
    NONE,
    THROTTLED,
    ERROR_BEFORE_IT_LANDS,
    ERROR_AFTER_IT_LANDS,
    REPLY_DROPPED,
    /** The request is held back, and lands after a later one. */
    DELIVERED_LATE,
    /** A batch read handles half of its keys, rounded down. */
    UNPROCESSED_KEYS,
    SHORT_PAGE
  }

  /** Picks the fault for a request. */
  interface Plan {
    Fault choose(String action, JsonNode request);
  }

  private static final ObjectMapper JSON = new ObjectMapper();

  final Set<Fault> caused = ConcurrentHashMap.newKeySet();
  final Set<Integer> clientPorts = ConcurrentHashMap.newKeySet();
  volatile Plan plan = (action, request) -> Fault.NONE;

  private final Queue<HttpRequest> heldBack = new ConcurrentLinkedQueue<>();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final URI target;
  private HttpServer server;

  FaultyProxy(URI target) throws IOException {
    this.target = target;
    server = listen(0);
  }

  private HttpServer listen(int port) throws IOException {
    HttpServer started =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 256);
    started.createContext("/", this::serve);
    started.setExecutor(threads);
    started.start();
    return started;
  }

  /** Closes every connection, as a server does with those that have been idle for long. */
  void dropConnections() throws IOException {
    int port = server.getAddress().getPort();
    server.stop(0);
    server = listen(port);
  }

  URI endpoint() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** Lets the requests that were held back land now. */
  void deliverLateRequests() throws IOException {
    for (HttpRequest late = heldBack.poll(); late != null; late = heldBack.poll()) {
      send(late);
    }
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      clientPorts.add(exchange.getRemoteAddress().getPort());
      String action = exchange.getRequestHeaders().getFirst("X-Amz-Target").split("\\.", 2)[1];
      ObjectNode request = (ObjectNode) JSON.readTree(exchange.getRequestBody().readAllBytes());
      Fault fault = plan.choose(action, request);
      if (fault == Fault.SHORT_PAGE && !request.has("Limit")) {
        fault = Fault.NONE;
      } else if (fault == Fault.UNPROCESSED_KEYS && !request.has("RequestItems")) {
        fault = Fault.NONE;
      }
      caused.add(fault);
      switch (fault) {
        case NONE -> relay(exchange, request);
        case THROTTLED -> refuse(exchange, 400, "ProvisionedThroughputExceededException");
        case ERROR_BEFORE_IT_LANDS -> refuse(exchange, 500, "InternalServerError");
        case ERROR_AFTER_IT_LANDS -> {
          send(copy(exchange, request));
          refuse(exchange, 500, "InternalServerError");
        }
        case REPLY_DROPPED -> send(copy(exchange, request));
        case DELIVERED_LATE -> heldBack.add(copy(exchange, request));
        case UNPROCESSED_KEYS -> readHalf(exchange, request);
        case SHORT_PAGE -> relay(exchange, request.put("Limit", 1));
      }
    }
  }

  private void readHalf(HttpExchange exchange, ObjectNode request) throws IOException {
    ObjectNode asked = (ObjectNode) request.get("RequestItems");
    ObjectNode unprocessed = asked.deepCopy();
    for (Map.Entry<String, JsonNode> table : unprocessed.properties()) {
      ArrayNode rest = (ArrayNode) table.getValue().get("Keys");
      ArrayNode half = ((ArrayNode) asked.get(table.getKey()).get("Keys")).removeAll();
      for (int left = rest.size() / 2; left > 0; left--) {
        half.add(rest.remove(0));
      }
      if (half.isEmpty()) {
        asked.remove(table.getKey());
      }
    }
    ObjectNode response =
        asked.isEmpty()
            ? JSON.createObjectNode()
            : (ObjectNode) JSON.readTree(send(copy(exchange, request)).body());
    reply(exchange, 200, response.set("UnprocessedKeys", unprocessed).toString());
  }

  private void relay(HttpExchange exchange, JsonNode request) throws IOException {
    HttpResponse<String> response = send(copy(exchange, request));
    reply(exchange, response.statusCode(), response.body());
  }

  private HttpRequest copy(HttpExchange exchange, JsonNode request) {
    HttpRequest.Builder copy = HttpRequest.newBuilder(target);
    for (String header : List.of("Authorization", "Content-Type", "X-Amz-Date", "X-Amz-Target")) {
      copy.header(header, exchange.getRequestHeaders().getFirst(header));
    }
    return copy.POST(HttpRequest.BodyPublishers.ofString(request.toString())).build();
  }

  private HttpResponse<String> send(HttpRequest request) throws IOException {
    try {
      return client.send(request, HttpResponse.BodyHandlers.ofString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  private static void refuse(HttpExchange exchange, int status, String type) throws IOException {
    reply(exchange, status, "{\"__type\":\"com.amazonaws.dynamodb.v20120810#" + type + "\"}");
  }

  private static void reply(HttpExchange exchange, int status, String body) throws IOException {
    byte[] bytes = body.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/x-amz-json-1.0");
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
