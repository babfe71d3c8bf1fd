package dev.tine.local.internal.front;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.http.Replies;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The stack's one public port. It serves programs on this machine and its own pages alone. */
public final class Front {
  private static final Pattern OWN_HOST =
      Pattern.compile("(127\\.0\\.0\\.1|localhost)(:\\d+)?", Pattern.CASE_INSENSITIVE);

  private final LoopbackServer server;
  private final Map<String, HttpHandler> mounted = new ConcurrentHashMap<>();

  public Front(LoopbackServer server) {
    this.server = server;
  }

  public URI url() {
    return server.url();
  }

  /** Serves one more path, behind the check of Host and Origin. */
  public void mount(String method, String path, HttpHandler handler) {
    mounted.put(method + " " + path, handler);
  }

  /** Starts to answer. Requests for paths that are not mounted go to {@code others}. */
  public void open(HttpHandler others) {
    server.serve(
        exchange -> {
          if (isForeign(exchange)) {
            Replies.problem(
                exchange, 403, "The local stack answers only to its own address, " + url() + ".");
          } else {
            String route =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath();
            mounted.getOrDefault(route, others).handle(exchange);
          }
        });
  }

  /**
   * Two headers show a request from a foreign web page. Host shows a foreign name that has been
   * pointed at loopback, and Origin shows a page that was served from elsewhere.
   */
  private static boolean isForeign(HttpExchange exchange) {
    String host = exchange.getRequestHeaders().getFirst("Host");
    String origin = exchange.getRequestHeaders().getFirst("Origin");
    return host == null
        || !OWN_HOST.matcher(host).matches()
        || (origin != null && !origin.equalsIgnoreCase("http://" + host));
  }

  /** The request's body; or, if it is over the limit, nothing, once the client has had a 413. */
  static Optional<byte[]> body(HttpExchange exchange, int limit) throws IOException {
    InputStream in = exchange.getRequestBody();
    byte[] body = in.readNBytes(limit + 1);
    if (body.length <= limit) {
      return Optional.of(body);
    }
    Replies.problem(exchange, 413, "The body is over the limit of " + limit + " bytes.");
    exchange.getResponseBody().flush();
    // Read the rest first, or a client that is still writing gets a reset and no reply.
    in.transferTo(OutputStream.nullOutputStream());
    return Optional.empty();
  }
}
