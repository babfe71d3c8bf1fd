package dev.tine.local.internal.http;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.Map;

/** Writes HTTP replies. */
public final class Replies {
  private Replies() {}

  public static void send(HttpExchange exchange, int status, byte[] body) throws IOException {
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    if (body.length > 0) {
      exchange.getResponseBody().write(body);
    }
  }

  public static void json(HttpExchange exchange, Object value) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    send(exchange, 200, Wire.JSON.writeValueAsBytes(value));
  }

  /** An error in the form that the functions give theirs. */
  public static void problem(HttpExchange exchange, int status, String detail) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "application/problem+json");
    send(exchange, status, Wire.JSON.writeValueAsBytes(Map.of("status", status, "detail", detail)));
  }
}
