package dev.tine.local.internal.http;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.List;

/** Passes a request in AWS's JSON protocol on to another server. */
public final class Relay {
  private static final List<String> REQUEST_HEADERS =
      List.of("Authorization", "Content-Type", "X-Amz-Date", "X-Amz-Target");
  private static final List<String> REPLY_HEADERS =
      List.of("Content-Type", "x-amz-crc32", "x-amzn-RequestId", "x-amzn-query-error");

  private Relay() {}

  /** Sends {@code body} to {@code target} with the exchange's headers, and returns its reply. */
  public static void forward(HttpExchange exchange, byte[] body, URI target) throws IOException {
    HttpURLConnection http = (HttpURLConnection) target.toURL().openConnection(Proxy.NO_PROXY);
    http.setDoOutput(true);
    for (String name : REQUEST_HEADERS) {
      http.setRequestProperty(name, exchange.getRequestHeaders().getFirst(name));
    }
    try (OutputStream out = http.getOutputStream()) {
      out.write(body);
    }
    int status = http.getResponseCode();
    for (String name : REPLY_HEADERS) {
      String value = http.getHeaderField(name);
      if (value != null) {
        exchange.getResponseHeaders().set(name, value);
      }
    }
    try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
      Replies.send(exchange, status, in == null ? new byte[0] : in.readAllBytes());
    }
  }
}
