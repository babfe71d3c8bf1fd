package dev.tine.local.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.http.Replies;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;

class ApiTest {
  private final LoopbackServer server;
  private final List<String> requests = new CopyOnWriteArrayList<>();

  ApiTest() throws IOException {
    server = new LoopbackServer(0);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private Api api() {
    return new Api(server.url(), null, Duration.ZERO);
  }

  @Test
  void aCutConnectionAndTemporaryErrorsAreRetriedWithTheSameKeyAndBody() {
    server.serve(
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          requests.add(exchange.getRequestHeaders().getFirst("Idempotency-Key") + " " + body);
          switch (requests.size()) {
            case 1 -> throw new IOException("cut");
            case 2 -> Replies.problem(exchange, 503, "Busy.");
            case 3 -> Replies.send(exchange, 500, "{\"message\":\"Error\"}".getBytes(UTF_8));
            default -> Replies.json(exchange, Map.of("applied", 2));
          }
        });

    assertThat(
            api()
                .send("s", List.of("a", "b"), "k", Ingestor.Elsewhere.NOTHING)
                .path("applied")
                .asInt())
        .isEqualTo(2);
    assertThat(requests).hasSize(4).containsOnly("k a\nb");
  }

  @ParameterizedTest
  @ValueSource(ints = {404, 422, 500})
  void aRefusalIsNotRetriedAndGivesTheStacksReason(int status) {
    server.serve(
        exchange -> {
          requests.add("");
          Replies.problem(exchange, status, "The reason.");
        });

    assertThatThrownBy(() -> api().get("/status")).hasMessage("The reason.");
    assertThat(requests).hasSize(1);
  }

  @Test
  void aLastingFailureEndsWithItsCause() {
    server.serve(exchange -> Replies.problem(exchange, 503, "Busy."));
    assertThatThrownBy(() -> api().get("/status")).hasMessageContainingAll("Gave up", "Busy.");
  }

  @Test
  void aListingGoesOnPastAnEmptyPage() {
    server.serve(
        exchange ->
            Replies.json(
                exchange,
                "cursor=a+/=".equals(exchange.getRequestURI().getQuery())
                    ? Map.of("items", List.of("last"))
                    : Map.of("items", List.of(), "cursor", "a+/=")));

    api().forEachPage("/list", items -> items.forEach(item -> requests.add(item.asText())));

    assertThat(requests).containsExactly("last");
  }

  @Test
  void onlyApiGatewaysOwnUrlsNameARegion() {
    assertThat(Signer.regionOf(URI.create("https://a1.execute-api.eu-west-1.amazonaws.com/live")))
        .contains("eu-west-1");
    assertThat(Signer.regionOf(URI.create("https://a1.execute-api.x.amazonaws.com.example")))
        .isEmpty();
    assertThat(Signer.regionOf(server.url())).isEmpty();
  }

  @Test
  void theSignatureIsTheOneThatTheReceivedRequestCallsFor() throws GeneralSecurityException {
    CompletableFuture<Headers> received = new CompletableFuture<>();
    server.serve(
        exchange -> {
          requests.add(exchange.getRequestURI().toString());
          received.complete(exchange.getRequestHeaders());
          Replies.json(exchange, Map.of());
        });
    Signer signer = new Signer("eu-west-1", () -> AwsSessionCredentials.create("id", "key", "t"));
    String query = "key=" + Api.encode("a b+é");

    new Api(server.url().resolve("/live/"), signer)
        .get("/state/" + Api.encode("a b") + "?" + query);

    assertThat(requests).containsExactly("/live/state/a%20b?key=a%20b%2B%C3%A9");
    Headers headers = received.join();
    String names = "host;x-amz-content-sha256;x-amz-date;x-amz-security-token";
    StringJoiner canonical =
        new StringJoiner("\n").add("GET").add("/live/state/a%2520b").add(query);
    Arrays.stream(names.split(";", -1)).forEach(n -> canonical.add(n + ":" + headers.getFirst(n)));
    canonical.add("").add(names).add(sha256(""));
    String time = headers.getFirst("X-Amz-Date");
    String scope = time.substring(0, 8) + "/eu-west-1/execute-api/aws4_request";
    byte[] key = "AWS4key".getBytes(UTF_8);
    for (String part : scope.split("/", -1)) {
      key = hmac(key, part);
    }
    String text = String.join("\n", "AWS4-HMAC-SHA256", time, scope, sha256(canonical.toString()));
    assertThat(headers.getFirst("Authorization"))
        .isEqualTo(
            "AWS4-HMAC-SHA256 Credential=id/%s, SignedHeaders=%s, Signature=%s",
            scope, names, HexFormat.of().formatHex(hmac(key, text)));
  }

  private static String sha256(String text) throws GeneralSecurityException {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
  }

  private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(text.getBytes(UTF_8));
  }
}
