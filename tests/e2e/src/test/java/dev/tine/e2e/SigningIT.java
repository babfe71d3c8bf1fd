package dev.tine.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.http.Replies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged CLI finds credentials as the AWS CLI does. ApiTest checks the signature itself. */
@OwnStack
class SigningIT {
  @Test
  void aRequestIsSignedWithTheChosenProfile(@TempDir Path directory) throws IOException {
    Path profiles =
        Files.writeString(
            directory.resolve("credentials"),
            "[billing]\naws_access_key_id = dummy\naws_secret_access_key = dummy\n");
    List<String> signatures = new CopyOnWriteArrayList<>();
    try (LoopbackServer gateway = new LoopbackServer(0)) {
      gateway.serve(
          exchange -> {
            signatures.add(exchange.getRequestHeaders().getFirst("Authorization"));
            Replies.send(exchange, 200, "[[1]]".getBytes(UTF_8));
          });
      ProcessBuilder query =
          Tine.command(
              "query", "words", "cat", "--url", gateway.url().toString(), "--region", "eu-west-1");
      Map<String, String> environment = query.environment();
      environment.keySet().removeAll(Set.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"));
      environment.put("AWS_SHARED_CREDENTIALS_FILE", profiles.toString());
      environment.put("AWS_CONFIG_FILE", Files.createFile(directory.resolve("config")).toString());

      environment.put("AWS_PROFILE", "billing");
      assertThat(Tine.run(query).success()).isEqualTo("[[1]]");

      environment.put("AWS_PROFILE", "misspelt");
      assertThat(Tine.run(query).complaint()).contains("no AWS credentials");
    }
    assertThat(signatures)
        .singleElement()
        .asString()
        .matches("AWS4-HMAC-SHA256 Credential=dummy/\\d{8}/eu-west-1/execute-api/aws4_request, .*");
  }
}
