package dev.tine.local.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.client.TineClientException;
import dev.tine.client.internal.Signer;
import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.http.Replies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.profiles.ProfileFile;

/** Signs with a profile of the kind that {@code aws login} writes, and a made-up session. */
class SignerTest {
  private static final String SESSION = "arn:aws:iam::000000000000:user/test";
  private static final String CACHE = "aws.loginCacheDirectory";

  @TempDir Path cache;
  @AutoClose private LoopbackServer server;
  @AutoClose private ProfileCredentialsProvider profile;

  @BeforeEach
  void writeTheProfile() throws IOException {
    System.setProperty(CACHE, cache.toString());
    server = new LoopbackServer(0);
    server.serve(exchange -> Replies.problem(exchange, 400, "No session needs renewing."));
    String config =
        "[profile test]\nlogin_session = %s\nregion = eu-west-1\nendpoint_url = %s\n"
            .formatted(SESSION, server.url());
    profile =
        ProfileCredentialsProvider.builder()
            .profileName("test")
            .profileFile(
                ProfileFile.builder().type(ProfileFile.Type.CONFIGURATION).content(config).build())
            .build();
  }

  @AfterEach
  void forgetTheCache() {
    System.clearProperty(CACHE);
  }

  @Test
  void aSessionFromAwsLoginSigns() throws IOException, GeneralSecurityException {
    byte[] name = MessageDigest.getInstance("SHA-256").digest(SESSION.getBytes(UTF_8));
    Files.writeString(
        cache.resolve(HexFormat.of().formatHex(name) + ".json"),
        """
        {"accessToken": {"accessKeyId": "id", "secretAccessKey": "key", "sessionToken": "token",
                         "accountId": "000000000000", "expiresAt": "2200-01-01T00:00:00Z"},
         "clientId": "none", "dpopKey": "none", "refreshToken": "none"}
        """);

    assertThat(sign()).containsEntry("X-Amz-Security-Token", "token");
  }

  @Test
  void aFailureToFindCredentialsGivesTheSdksCause() {
    assertThatThrownBy(this::sign)
        .isInstanceOf(TineClientException.class)
        .hasMessageContaining("You must re-authenticate.");
  }

  private Map<String, String> sign() {
    return new Signer("eu-west-1", profile).headers("GET", server.url(), new byte[0]);
  }
}
