package dev.tine.local.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tine.emulators.internal.ChildProcesses;
import dev.tine.emulators.internal.SetupException;
import dev.tine.local.internal.client.Progress;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Builds, without tests, through an {@code mvnw} script that runs in {@code directory}. */
record Maven(Path wrapper, Path directory, PrintWriter err) {
  /** Shows Maven's output only if it fails, after "{@code task} failed". */
  void run(String task, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("sh", wrapper.toString()));
    command.addAll(List.of("--batch-mode", "--quiet", "-Dmaven.test.skip"));
    command.addAll(arguments);
    Process maven =
        ChildProcesses.start(
            new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true));
    CompletableFuture<String> printed =
        CompletableFuture.supplyAsync(
            () -> maven.inputReader(UTF_8).lines().collect(joining("\n")));
    showTimeUntil(printed);
    String output = printed.join();
    if (maven.onExit().join().exitValue() != 0) {
      throw new SetupException(task + " failed:\n" + output.replaceAll("\033\\[\\d*m", "").strip());
    }
  }

  /** A native build takes minutes, in which a quiet Maven prints nothing. */
  private void showTimeUntil(CompletableFuture<String> printed) {
    Instant start = Instant.now();
    try (Progress progress = new Progress(err, "seconds of building")) {
      while (printed.copy().completeOnTimeout(null, 1, TimeUnit.SECONDS).join() == null) {
        progress.show(Duration.between(start, Instant.now()).toSeconds());
      }
    }
  }
}
