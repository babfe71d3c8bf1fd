package dev.tine.client.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tine.client.TineClientException;
import dev.tine.definition.internal.Role;
import dev.tine.internal.http.FileHeaders;
import dev.tine.internal.ingest.Ingestor;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * A stack's routes. A temporary failure is retried with the very same request, so callers make only
 * requests that are safe to repeat. A refusal is a {@link TineClientException}.
 */
public final class Api {
  private static final int ATTEMPTS = 12;
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
  private static final Set<Integer> TEMPORARY = Set.of(429, 502, 503, 504);

  private final URI base;
  private final @Nullable Signer signer;
  private final Duration firstPause;
  private final HttpClient http;
  private final AtomicLong retries = new AtomicLong();
  private volatile boolean reached;

  /**
   * The reply to records.
   *
   * @param repeated whether it took several tries. The reply omits what the earlier ones did
   */
  public record Sent(JsonNode reply, boolean repeated) {}

  private record Reply(String body, boolean repeated) {}

  public Api(URI base, @Nullable Signer signer) {
    this(base, signer, Duration.ofMillis(100));
  }

  public Api(URI base, @Nullable Signer signer, Duration firstPause) {
    if (!String.valueOf(base.getScheme()).matches("(?i)https?")
        || base.getHost() == null
        || base.getRawQuery() != null
        || base.getRawFragment() != null) {
      throw new IllegalArgumentException(
          "'" + base + "' is not the URL of a stack, such as http://127.0.0.1:8080.");
    }
    this.base = URI.create(base.toString().replaceFirst("/+$", ""));
    this.signer = signer;
    this.firstPause = firstPause;
    this.http = clientFor(base);
  }

  private static HttpClient clientFor(URI base) {
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10));
    if (base.getScheme().equalsIgnoreCase("http")) {
      // The default context loads every trusted certificate, which slows each local command. This
      // one trusts nobody.
      try {
        SSLContext none = SSLContext.getInstance("TLS");
        none.init(new KeyManager[0], new TrustManager[0], null);
        builder.sslContext(none);
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }
    return builder.build();
  }

  /** Text as one segment of a path, or one value of a query. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  public URI url() {
    return base;
  }

  public boolean isLocal() {
    return signer == null && Set.of("127.0.0.1", "localhost").contains(base.getHost());
  }

  /** How many requests have been repeated. The reply to one omits what earlier tries did. */
  public long retries() {
    return retries.get();
  }

  /** Gets a path, with its query, whose parts are encoded already. */
  public JsonNode get(String target) {
    return parse(call("GET", target, new byte[0], Map.of()).body());
  }

  /** Posts to a route that takes no body. */
  public JsonNode post(String target) {
    return parse(call("POST", target, new byte[0], Map.of()).body());
  }

  public JsonNode post(String target, Object json) {
    byte[] body = Mapping.write(json).getBytes(UTF_8);
    return parse(call("POST", target, body, Map.of("Content-Type", "application/json")).body());
  }

  /**
   * Posts records, which the key makes count once however often the request is repeated.
   *
   * @param rest the other records of the file that these come from
   */
  public Sent send(
      String stream, List<String> records, String idempotencyKey, Ingestor.Elsewhere rest) {
    Map<String, String> headers = new HashMap<>(FileHeaders.of(rest));
    headers.put("Content-Type", "text/plain; charset=utf-8");
    headers.put("Idempotency-Key", idempotencyKey);
    byte[] body = String.join("\n", records).getBytes(UTF_8);
    Reply reply = call("POST", "/streams/" + encode(stream), body, headers);
    JsonNode counts = parse(reply.body());
    if (!counts.has("applied")) {
      throw notTine();
    }
    return new Sent(counts, reply.repeated());
  }

  /** Posts a record to a stream's buffer. Its event id makes a repeat safe. */
  public void buffer(String stream, String record) {
    String target = "/streams/" + encode(stream) + "/buffer";
    Map<String, String> headers = Map.of("Content-Type", "text/plain; charset=utf-8");
    if (!parse(call("POST", target, record.getBytes(UTF_8), headers).body()).has("accepted")) {
      throw notTine();
    }
  }

  /** The reply of a DRPC function, as it came. The arguments go in the body, where any text can. */
  public String drpc(String function, String args) {
    return call(
            "POST",
            "/drpc/" + encode(function),
            args.getBytes(UTF_8),
            Map.of("Content-Type", "text/plain; charset=utf-8"))
        .body();
  }

  /** Hands over the items of each page of a listing in turn. */
  public void forEachPage(String path, Consumer<JsonNode> items) {
    pages(path).forEachOrdered(items);
  }

  /** The items of each page of a listing. It reads the first page now, and the others on demand. */
  public Stream<JsonNode> pages(String path) {
    String next = path + (path.contains("?") ? "&" : "?") + "cursor=";
    return Stream.iterate(
            get(path),
            page -> !page.isMissingNode(),
            page ->
                page.hasNonNull("cursor")
                    ? get(next + encode(page.path("cursor").asText()))
                    : MissingNode.getInstance())
        .map(page -> page.path("items"));
  }

  private Reply call(String method, String target, byte[] body, Map<String, String> headers) {
    String cause = "";
    try {
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        pause(attempt);
        try {
          HttpResponse<String> reply =
              http.send(request(method, target, body, headers), BodyHandlers.ofString(UTF_8));
          reached = true;
          if (reply.statusCode() == 200 || reply.statusCode() == 202) {
            return new Reply(reply.body(), attempt > 0);
          }
          cause = reason(reply);
          if (!isTemporary(reply)) {
            throw new TineClientException(reply.statusCode(), cause, null);
          }
        } catch (IOException e) {
          failIfNeverReached(e);
          cause = e instanceof ConnectException ? "Nothing answers there now." : e.toString();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TineClientException(0, "Interrupted.", e);
    }
    throw new TineClientException(
        0, "Gave up on %s after %d tries. %s".formatted(base, ATTEMPTS, cause), null);
  }

  private void pause(int attempt) throws InterruptedException {
    if (attempt > 0) {
      retries.incrementAndGet();
      long millis = Math.min(firstPause.toMillis() << attempt, LONGEST_PAUSE.toMillis());
      Thread.sleep(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1));
    }
  }

  private HttpRequest request(
      String method, String target, byte[] body, Map<String, String> headers) {
    URI url = URI.create(base + target);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .timeout(Role.INGEST.timeout().plusSeconds(10))
            .method(method, BodyPublishers.ofByteArray(body));
    headers.forEach(request::header);
    if (signer != null) {
      signer.headers(method, url, body).forEach(request::header);
    }
    return request.build();
  }

  private void failIfNeverReached(IOException e) {
    if (!reached && e instanceof ConnectException) {
      throw new TineClientException(0, "Nothing answers at " + base + ".", e);
    }
    if (!reached && e instanceof SSLHandshakeException) {
      throw new TineClientException(
          0, "No secure connection to " + base + ": " + e.getMessage(), e);
    }
  }

  /** API Gateway answers 500 when a function crashes. Tine's own 500s are problem documents. */
  private static boolean isTemporary(HttpResponse<String> reply) {
    return TEMPORARY.contains(reply.statusCode())
        || (reply.statusCode() == 500 && !isProblem(reply));
  }

  private static boolean isProblem(HttpResponse<String> reply) {
    return reply.headers().firstValue("Content-Type").orElse("").contains("problem+json");
  }

  private String reason(HttpResponse<String> reply) {
    if (isProblem(reply)) {
      return parse(reply.body()).path("detail").asText(reply.body());
    }
    String advice =
        switch (reply.statusCode()) {
          case 401, 403 ->
              signer == null
                  ? " If this is a deployment on a domain of your own, give its region to sign."
                  : " Check the URL, and that your AWS identity may call this route.";
          case 404 -> " Is that the URL of a Tine stack?";
          default -> "";
        };
    String body = reply.body().strip().lines().findFirst().orElse("");
    return "%s answered %d: %.200s%s".formatted(base, reply.statusCode(), body, advice);
  }

  public JsonNode parse(String reply) {
    try {
      return Mapping.JSON.readTree(reply);
    } catch (IOException e) {
      throw notTine();
    }
  }

  private TineClientException notTine() {
    return new TineClientException(
        0, base + " did not answer with the JSON that is due. Is that a Tine stack?", null);
  }
}
