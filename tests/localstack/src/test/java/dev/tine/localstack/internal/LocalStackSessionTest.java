package dev.tine.localstack.internal;

import static dev.tine.localstack.internal.LocalStackSession.ENDPOINT;
import static dev.tine.localstack.internal.LocalStackSession.IMAGE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.core.LauncherFactory;

/** Opens sessions as Maven does, with a script in place of Docker. */
class LocalStackSessionTest {
  private final Path calls = Path.of(System.getenv("DOCKER_CALLS"));

  @BeforeEach
  void forgetThisSession() throws IOException {
    System.clearProperty(ENDPOINT);
    System.clearProperty(IMAGE);
    Files.writeString(calls, "");
  }

  @Test
  void aSessionRunsThePinnedImageOnLoopbackAndStopsIt() throws IOException {
    String name;
    try (LauncherSession session = LauncherFactory.openSession()) {
      String run = Files.readAllLines(calls).get(0);
      assertThat(run)
          .startsWith("run ")
          .contains(
              "--publish " + URI.create(System.getProperty(ENDPOINT)).getAuthority() + ":4566")
          .contains("--publish 127.0.0.1:")
          .endsWith(" localstack/localstack:4.14.0");
      name = run.replaceAll(".*--name (\\S+).*", "$1");
      assertThat(calls).content().doesNotContain("stop");
    }
    assertThat(Files.readAllLines(calls)).endsWith("stop " + name);
  }

  @Test
  void theImageCanBeChosen() throws IOException {
    System.setProperty(IMAGE, "mirror/localstack:5");

    LauncherFactory.openSession().close();

    assertThat(Files.readAllLines(calls).get(0)).endsWith(" mirror/localstack:5");
  }

  @Test
  void anEndpointThatIsGivenStartsNoContainer() {
    System.setProperty(ENDPOINT, "given");

    LauncherFactory.openSession().close();

    assertThat(calls).isEmptyFile();
    assertThat(System.getProperty(ENDPOINT)).isEqualTo("given");
  }
}
