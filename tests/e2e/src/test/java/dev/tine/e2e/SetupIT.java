package dev.tine.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.http.Replies;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is missing or in the way gets one line that says what to do. */
@OwnStack
class SetupIT {
  @TempDir Path directory;

  @Test
  void aMissingNodeGetsOneLine() throws IOException {
    for (String tool : List.of("dirname", "find", "locale", "readlink")) {
      Files.createSymbolicLink(directory.resolve(tool), onPath(tool));
    }
    ProcessBuilder up = Tine.command("up", "--port", "0");
    up.environment().put("PATH", directory.toString());

    assertThat(Tine.run(up).complaint()).contains("Install Node.js");
  }

  @Test
  void aMissingJdkGetsOneLine() throws IOException {
    ProcessBuilder demo = Tine.command("demo");
    demo.environment().put("JAVA_HOME", directory.toString());

    assertThat(Tine.run(demo).complaint()).contains("Install JDK 17");
  }

  @Test
  void aTakenPortGetsOneLine() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = Integer.toString(taken.getLocalPort());

      assertThat(Tine.run(Tine.command("up", "--port", port)).complaint())
          .contains("Port " + port, "--port");
    }
  }

  @Test
  void aFileInPlaceOfTheDataDirectoryGetsOneLine() throws IOException {
    Path file = Files.writeString(directory.resolve("data"), "mine");

    assertThat(Tine.run(Tine.command("up", "--port", "0", "--data", file.toString())).complaint())
        .contains("Give --data a directory");
    assertThat(file).hasContent("mine");
  }

  @Test
  void dataThatAnotherStackHoldsGetsOneLine() throws IOException {
    try (FileChannel id = FileChannel.open(directory.resolve("id"), CREATE, WRITE)) {
      assertThat(id.lock().isValid()).isTrue();

      assertThat(
              Tine.run(Tine.command("up", "--port", "0", "--data", directory.toString()))
                  .complaint())
          .contains("Another stack is using");
    }
  }

  @Test
  void anEndpointThatIsNotLocalStackGetsOneLine() throws IOException {
    try (LoopbackServer site = new LoopbackServer(0)) {
      site.serve(
          exchange -> Replies.send(exchange, 404, "<html>\nNot found\n</html>".getBytes(UTF_8)));

      assertThat(
              Tine.run(Tine.command("up", "--port", "0", "--endpoint", site.url().toString()))
                  .complaint())
          .contains("Could not create the tables at " + site.url());
    }
  }

  private static Path onPath(String tool) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(entry -> Path.of(entry, tool))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow();
  }
}
