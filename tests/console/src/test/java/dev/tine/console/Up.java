package dev.tine.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.emulators.internal.ChildProcesses;
import java.io.File;
import java.io.IOException;

/** A running {@code ./tine up}. */
record Up(Process process, String url) implements AutoCloseable {
  /** Port 0 picks a free one. */
  static Up example(String name, int port) throws IOException {
    Process process =
        ChildProcesses.start(
            new ProcessBuilder(
                    "./tine", "up", "--port", Integer.toString(port), "--app", "examples/" + name)
                .directory(new File("../.."))
                .redirectError(ProcessBuilder.Redirect.INHERIT));
    String line = process.inputReader(UTF_8).readLine();
    assertThat(line).startsWith("ready ");
    return new Up(process, line.substring("ready ".length()));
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
