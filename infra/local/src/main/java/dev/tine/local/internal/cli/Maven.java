package dev.tine.local.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.emulators.internal.ChildProcesses;
import dev.tine.emulators.internal.SetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds, without tests, through an {@code mvnw} script that runs in {@code directory}. */
record Maven(Path wrapper, Path directory) {
  /** Shows Maven's output only if it fails, after "{@code task} failed". */
  void run(String task, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("sh", wrapper.toString()));
    command.addAll(List.of("--batch-mode", "--quiet", "-Dmaven.test.skip"));
    command.addAll(arguments);
    Process maven =
        ChildProcesses.start(
            new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true));
    String output = new String(maven.getInputStream().readAllBytes(), UTF_8);
    if (maven.onExit().join().exitValue() != 0) {
      throw new SetupException(task + " failed:\n" + output.replaceAll("\033\\[\\d*m", "").strip());
    }
  }
}
