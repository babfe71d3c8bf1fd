package dev.tine.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.emulators.internal.ChildProcesses;
import java.io.File;
import java.io.IOException;

/** A running {@code ./tine up}. */
record Up(Process process, String url) implements AutoCloseable {
  static Up example(String name) throws IOException {
    Process process =
        ChildProcesses.start(
            new ProcessBuilder("./tine", "up", "--port", "0", "--app", "examples/" + name)
                .directory(new File("../.."))
                .redirectError(ProcessBuilder.Redirect.INHERIT));
    String line = process.inputReader(UTF_8).readLine();
    assertThat(line).startsWith("ready ");
    return new Up(process, line.substring("ready ".length()));
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
