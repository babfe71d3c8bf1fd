package dev.tine.local.internal.cli;

import java.io.PrintWriter;
import picocli.CommandLine;

/** Standard output could not be written. */
final class OutputFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The status that a shell gives a program that SIGPIPE has ended. */
  private static final int BROKEN_PIPE = 141;

  OutputFailure() {
    super("Could not write all of the output.");
  }

  /**
   * Returns the exit status. A pipe fails only because its reader has had enough, as {@code head}
   * does, and that needs no message.
   */
  int report(PrintWriter err) {
    if (Boolean.getBoolean("tine.piped")) {
      return BROKEN_PIPE;
    }
    err.println("tine: " + getMessage());
    return CommandLine.ExitCode.SOFTWARE;
  }
}
