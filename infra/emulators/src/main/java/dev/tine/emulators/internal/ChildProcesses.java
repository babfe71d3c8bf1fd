package dev.tine.emulators.internal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Starts processes that cannot outlive this one. */
public final class ChildProcesses {
  /**
   * Leaves a watcher reading the pipe from the parent, which the kernel closes however the parent
   * ends. The shell then becomes the program, so the process that Java holds is the program itself.
   */
  private static final String TETHER =
      """
      trap '' INT
      exec 3<&0
      (read -r _ <&3; kill -9 $$) >/dev/null 2>&1 &
      exec "$@" </dev/null 3<&-
      """;

  private ChildProcesses() {}

  /** Starts the builder's command, with no input. It dies with this JVM, even after SIGKILL. */
  public static Process start(ProcessBuilder builder) throws IOException {
    List<String> program = builder.command();
    List<String> tethered = new ArrayList<>(List.of("/bin/sh", "-c", TETHER, "tine"));
    tethered.addAll(program);
    try {
      return builder.command(tethered).redirectInput(ProcessBuilder.Redirect.PIPE).start();
    } finally {
      builder.command(program);
    }
  }

  /** Sends SIGKILL, and returns once the process is gone. */
  public static void kill(Process process) {
    process.destroyForcibly().onExit().join();
  }
}
