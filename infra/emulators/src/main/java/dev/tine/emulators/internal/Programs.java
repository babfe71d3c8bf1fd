package dev.tine.emulators.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds and runs the programs that install and serve things. */
public final class Programs {
  private Programs() {}

  public static boolean isOnPath(String program) {
    String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
    return Stream.of(path.split(File.pathSeparator, -1))
        .anyMatch(directory -> Files.isExecutable(Path.of(directory, program)));
  }

  /** Runs a command to its end. Its output is shown only if it fails, after {@code failure}. */
  public static void run(Path directory, List<String> command, String failure) throws IOException {
    Process process =
        ChildProcesses.start(
            new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true));
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new SetupException(failure + "\n" + output.strip());
    }
  }
}
