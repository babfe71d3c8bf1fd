package dev.tine.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tine.client.internal.Api;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server on loopback that notes each request, and gives the replies that a test has lined up. */
public final class StubStack implements AutoCloseable {
  public record Request(String target, Headers headers, String body) {
    public String key() {
      return headers.getFirst("Idempotency-Key");
    }
  }

  private record Reply(int status, String type, String body) {}

  private static final Reply CUT = new Reply(0, "", "");

  public final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
  private final HttpServer server;

  public StubStack() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::answer);
    server.start();
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** Its routes, with no pause between tries. */
  public Api api() {
    return new Api(url(), null, Duration.ZERO);
  }

  /** Lines up JSON, in which an apostrophe stands for a quotation mark. */
  public StubStack reply(int status, String json) {
    replies.add(new Reply(status, "application/json", json.replace('\'', '"')));
    return this;
  }

  public StubStack problem(int status, String detail) {
    replies.add(new Reply(status, "application/problem+json", "{\"detail\":\"" + detail + "\"}"));
    return this;
  }

  public StubStack cut() {
    replies.add(CUT);
    return this;
  }

  /** Once the replies have run out, the stack is busy. */
  private void answer(HttpExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    requests.add(
        new Request(exchange.getRequestURI().toString(), exchange.getRequestHeaders(), body));
    if (replies.isEmpty()) {
      problem(503, "Busy.");
    }
    Reply reply = replies.remove();
    if (reply.equals(CUT)) {
      throw new IOException("cut");
    }
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", reply.type());
      exchange.sendResponseHeaders(reply.status(), 0);
      exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
