package dev.tine.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.definition.internal.Variables;
import dev.tine.e2e.iam.RequestAudit;
import dev.tine.emulators.internal.ChildProcesses;
import dev.tine.emulators.internal.Directories;
import dev.tine.local.internal.runtime.ClassArchive;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One run of a launcher, as a process of its own. When it ends, the test fails if AWS would have
 * denied a request of a function that it ran.
 */
final class Tine {
  static final Path CHECKOUT = Path.of(System.getProperty("tine.checkout")).normalize();

  /** How long anything may take. It is there to end a hang, not to judge speed. */
  static final Duration PATIENCE = Duration.ofMinutes(10);

  private static final Path CLASS_ARCHIVES = emptied(Path.of(System.getenv(ClassArchive.VARIABLE)));

  /** A command prints these only if the machine is slow, so no test may depend on them. */
  private static final Pattern PROGRESS =
      Pattern.compile("(?m)^(\\[[#-]+] .*|[\\d,]+ (keys|[a-z ]+, [a-z]+))\n");

  /** How a run ended, without its lines of progress. */
  record Exit(int status, String out, String err) {
    Exit {
      out = PROGRESS.matcher(out).replaceAll("");
      err = PROGRESS.matcher(err).replaceAll("");
    }

    /** The output of a run that must have succeeded. */
    String success() {
      assertThat(status).as("exit status, after:%n%s%s", out, err).isZero();
      return out.stripTrailing();
    }

    /** The output of a send that must have made dead letters. */
    String withDeadLetters() {
      assertThat(status).as("exit status, after:%n%s%s", out, err).isEqualTo(3);
      return out.stripTrailing();
    }

    /** The one line with which a run must have failed. */
    String complaint() {
      assertThat(status).as("exit status, after:%n%s%s", out, err).isEqualTo(1);
      assertThat(out).isEmpty();
      assertThat(err).hasLineCount(1).startsWith("tine: ");
      return err.stripTrailing();
    }
  }

  private final Process process;
  private final RequestAudit requests;
  private final CompletableFuture<String> firstLine = new CompletableFuture<>();
  private final CompletableFuture<String> out;
  private final CompletableFuture<String> err;

  private Tine(Process process, ProcessBuilder command) {
    requests = new RequestAudit(command.environment().get(Variables.REQUEST_LOG));
    this.process = process;
    out = drain(process.inputReader(UTF_8), firstLine);
    err = drain(process.errorReader(UTF_8), new CompletableFuture<>());
  }

  /** The checkout's {@code ./tine}. */
  static ProcessBuilder command(String... args) {
    return command(CHECKOUT.resolve("tine"), args);
  }

  /** A launcher, with dummy credentials in place of whatever account this machine has. */
  static ProcessBuilder command(Path launcher, String... args) {
    ProcessBuilder builder = new ProcessBuilder(launcher.toString());
    builder.command().addAll(List.of(args));
    Map<String, String> environment = builder.environment();
    // The JVM announces these options on standard error, where the tests count lines.
    environment.keySet().removeIf(name -> name.matches("(AWS|TINE)_.*|.*JAVA_.*OPTIONS"));
    environment.put("AWS_ACCESS_KEY_ID", "test");
    environment.put("AWS_SECRET_ACCESS_KEY", "test");
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    return builder;
  }

  /** Under the native profile, has the command run the binary. */
  static ProcessBuilder packaged(ProcessBuilder command) {
    if (isNative()) {
      command.command().add("--native");
    }
    return command;
  }

  /** Has the command's functions start from a {@link ClassArchive}. */
  static ProcessBuilder startingFast(ProcessBuilder command) {
    command.environment().put(ClassArchive.VARIABLE, CLASS_ARCHIVES.toString());
    return command;
  }

  /** Each build has jars of its own, so the archives of an earlier one would only take room. */
  private static Path emptied(Path folder) {
    try {
      Directories.delete(folder);
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean isNative() {
    return Boolean.getBoolean("tine.native");
  }

  /** Starts a command that has no input, and cannot outlive the tests. */
  static Tine start(ProcessBuilder command) throws IOException {
    return new Tine(ChildProcesses.start(logging(command)), command);
  }

  static Exit run(ProcessBuilder command) throws IOException {
    return start(command).awaitExit();
  }

  static Exit run(ProcessBuilder command, byte[] input) throws IOException {
    Tine tine = new Tine(logging(command).start(), command);
    try (OutputStream pipe = tine.process.getOutputStream()) {
      pipe.write(input);
    }
    return tine.awaitExit();
  }

  private static ProcessBuilder logging(ProcessBuilder command) {
    command.environment().put(Variables.REQUEST_LOG, RequestAudit.newFolder());
    return command;
  }

  /** The first line of standard output, or an empty one if the process ends without any. */
  String firstLine() {
    return await(firstLine);
  }

  List<ProcessHandle> descendants() {
    return process.descendants().toList();
  }

  List<ProcessHandle> children() {
    return process.children().toList();
  }

  /** Sends SIGTERM. */
  Exit stop() {
    process.toHandle().destroy();
    return awaitExit();
  }

  /** Sends SIGKILL. */
  void kill() {
    ChildProcesses.kill(process);
    requests.check();
  }

  Exit awaitExit() {
    Exit exit = new Exit(await(process.onExit()).exitValue(), await(out), await(err));
    requests.check();
    return exit;
  }

  RequestAudit requests() {
    return requests;
  }

  static <T> T await(CompletableFuture<T> future) {
    return future.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  private static CompletableFuture<String> drain(
      BufferedReader reader, CompletableFuture<String> firstLine) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return reader
                .lines()
                .peek(firstLine::complete)
                .map(line -> line + "\n")
                .collect(Collectors.joining());
          } finally {
            firstLine.complete("");
          }
        },
        task -> new Thread(task).start());
  }
}
