package dev.tine.client.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import dev.tine.client.StubStack;
import dev.tine.client.StubStack.Request;
import dev.tine.internal.ingest.Ingestor;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;

class ApiTest {
  @AutoClose private final StubStack server = new StubStack();

  @Test
  void aCutConnectionAndTemporaryErrorsAreRetriedWithTheSameKeyAndBody() {
    server
        .cut()
        .problem(503, "Busy.")
        .reply(500, "{'message':'Error'}")
        .reply(200, "{'applied':2}");

    Api.Sent sent = server.api().send("s", List.of("a", "b"), "k", Ingestor.Elsewhere.NOTHING);

    assertThat(sent.reply().path("applied").asInt()).isEqualTo(2);
    assertThat(sent.repeated()).isTrue();
    assertThat(server.requests)
        .map(r -> r.key() + " " + r.body())
        .hasSize(4)
        .containsOnly("k a\nb");
  }

  @ParameterizedTest
  @ValueSource(ints = {404, 422, 500})
  void aRefusalIsNotRetriedAndGivesTheStacksReason(int status) {
    server.problem(status, "The reason.");

    assertThatThrownBy(() -> server.api().get("/status")).hasMessage("The reason.");
    assertThat(server.requests).hasSize(1);
  }

  @Test
  void aLastingFailureEndsWithItsCause() {
    assertThatThrownBy(() -> server.api().get("/status"))
        .hasMessageContainingAll("Gave up", "Busy.");
  }

  @Test
  void aListingGoesOnPastAnEmptyPage() {
    server.reply(200, "{'items':[],'cursor':'a+/='}").reply(200, "{'items':['last']}");
    List<String> listed = new ArrayList<>();

    server.api().forEachPage("/list", items -> items.forEach(item -> listed.add(item.asText())));

    assertThat(listed).containsExactly("last");
    assertThat(server.requests)
        .map(Request::target)
        .containsExactly("/list", "/list?cursor=a%2B%2F%3D");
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
    server.reply(200, "{}");
    Signer signer = new Signer("eu-west-1", () -> AwsSessionCredentials.create("id", "key", "t"));
    String query = "key=" + Api.encode("a b+é");

    new Api(server.url().resolve("/live/"), signer)
        .get("/state/" + Api.encode("a b") + "?" + query);

    assertThat(server.requests)
        .map(Request::target)
        .containsExactly("/live/state/a%20b?key=a%20b%2B%C3%A9");
    Headers headers = server.requests.get(0).headers();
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
