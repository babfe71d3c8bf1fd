package dev.tine.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.emulators.internal.ChildProcesses;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;

/** A running {@code ./tine up}. */
record Up(Process process, String url) implements AutoCloseable {
  /** Runs an example, or for "meters" these tests' own file. Port 0 picks a free one. */
  static Up example(String name, int port) throws IOException {
    boolean meters = name.equals("meters");
    ProcessBuilder up =
        new ProcessBuilder(
                "./tine",
                "up",
                "--port",
                Integer.toString(port),
                meters ? "--meters" : "--app",
                meters ? "tests/console/src/test/resources/meters.yaml" : "examples/" + name)
            .directory(new File("../.."))
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    if (!meters) {
      // The end-to-end tests have left an archive of these apps' classes, for a faster start.
      up.environment().put("TINE_CLASS_ARCHIVES", "tests/e2e/target/class-archives");
    }
    Process process = ChildProcesses.start(up);
    String line = process.inputReader(UTF_8).readLine();
    assertThat(line).startsWith("ready ");
    return new Up(process, line.substring("ready ".length()));
  }

  int port() {
    return URI.create(url).getPort();
  }

  void post(String path, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + path)).POST(BodyPublishers.ofString(body)).build();
    HttpResponse<String> reply =
        HttpClient.newHttpClient().sendAsync(request, BodyHandlers.ofString()).join();
    assertThat(reply.statusCode()).as(reply.body()).isIn(200, 204);
  }

  /** Sends the stack's process a signal, such as STOP. */
  void signal(String name) throws IOException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
    assertThat(kill.onExit().join().exitValue()).isZero();
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
