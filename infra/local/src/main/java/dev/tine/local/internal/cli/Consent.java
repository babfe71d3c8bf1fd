package dev.tine.local.internal.cli;

import dev.tine.local.internal.client.CommandFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The question before a command that cannot be taken back. Only a person is asked it. */
final class Consent {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask first. Off a terminal, nobody is asked.")
  boolean yes;

  /** Prints what the command is about to do. */
  @FunctionalInterface
  interface Preview {
    void show() throws InterruptedException;
  }

  /**
   * On a terminal, shows the preview and asks.
   *
   * @param untouched what to fail with, unless the answer is yes
   */
  void obtain(Subcommand command, Preview preview, String untouched)
      throws IOException, InterruptedException {
    Optional<BufferedReader> keyboard = command.keyboard();
    if (yes || keyboard.isEmpty()) {
      return;
    }
    preview.show();
    command.err().print("This cannot be taken back. Go on? [y/N] ");
    command.err().flush();
    String answer = keyboard.get().readLine();
    if (answer == null || !answer.strip().matches("(?i)y|yes")) {
      throw new CommandFailure(untouched);
    }
  }
}
