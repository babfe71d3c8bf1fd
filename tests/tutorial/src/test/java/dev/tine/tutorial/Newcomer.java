package dev.tine.tutorial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.emulators.internal.ChildProcesses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Does what a page says, as a user with no AWS account would. */
final class Newcomer implements AutoCloseable {
  private static final String LEAN_JVM = System.getProperty("tine.testJvm");
  private static final String CDK = "npx aws-cdk ";
  private static final String PINNED_CDK = "npx --yes aws-cdk@2.1149.0 ";

  private final Map<String, String> environment = new HashMap<>(System.getenv());
  private final Path session;
  private Path directory;
  private Process stack;
  private String output = "";

  Newcomer(Path directory, Path mavenRepository) {
    this.directory = directory;
    session = directory.resolve("session");
    environment.merge(
        "MAVEN_OPTS",
        " %s -DargLine=-XX:TieredStopAtLevel=1 -Dmaven.repo.local=%s"
            .formatted(LEAN_JVM, mavenRepository),
        String::concat);
    // With any credentials, the CDK would ask AWS whose they are.
    environment.keySet().removeIf(name -> name.startsWith("AWS_"));
    environment.put("AWS_CONFIG_FILE", "/dev/null");
    environment.put("AWS_SHARED_CREDENTIALS_FILE", "/dev/null");
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    environment.put("CDK_DISABLE_CLI_TELEMETRY", "true");
  }

  /**
   * Writes the page's Java, runs its commands and checks its outputs, until it needs an account.
   */
  void follow(Path page) throws IOException {
    for (Block block : Block.allOf(page)) {
      String text = block.text();
      if (text.contains("cdk deploy")) {
        return;
      } else if (block.language().equals("java")) {
        Files.writeString(directory.resolve(block.file()), text);
      } else if (block.language().equals("text")) {
        assertThat(output).isEqualTo(text);
      } else if (text.startsWith("tine up ")) {
        startStack(text.strip());
      } else {
        run(text.replace(CDK, PINNED_CDK));
      }
    }
  }

  /** Runs commands that must all succeed, and keeps their working directory and their PATH. */
  String run(String commands, String... arguments) throws IOException {
    System.out.println("$ " + commands.strip());
    Process shell = start(commands + "\nprintf '%s\\n' \"$PWD\" \"$PATH\" > \"$0\"", arguments);
    output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.onExit().join().exitValue()).as("%s%n%s", commands, output).isZero();
    List<String> left = Files.readAllLines(session);
    directory = Path.of(left.get(0));
    environment.put("PATH", left.get(1));
    return output;
  }

  /** On a free port, which the other commands find in TINE_URL. */
  private void startStack(String command) throws IOException {
    System.out.println("$ " + command);
    stack = start("exec " + command + " --port 0");
    String line = stack.inputReader(UTF_8).readLine();
    assertThat(line).startsWith("ready ");
    environment.put("TINE_URL", line.substring("ready ".length()));
  }

  private Process start(String script, String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-e", "-o", "pipefail", "-c", script, session.toString())
            .directory(directory.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.command().addAll(List.of(arguments));
    builder.environment().clear();
    builder.environment().putAll(environment);
    return ChildProcesses.start(builder);
  }

  /** Stops the stack, as Ctrl-C would. */
  @Override
  public void close() {
    if (stack != null) {
      stack.destroy();
      stack.onExit().join();
    }
  }
}
