package dev.tine.local.internal.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.definition.internal.Sweep;
import dev.tine.emulators.internal.SetupException;
import dev.tine.local.internal.runtime.Invoker;
import dev.tine.local.internal.runtime.Result;
import dev.tine.local.internal.runtime.Workers;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;

/** Invokes ingest with the sweep event, in place of the timer that a deployment has. */
final class Sweeper implements AutoCloseable {
  /** Shorter than on AWS, since someone is watching. */
  private static final Duration INTERVAL = Duration.ofSeconds(5);

  private static final int MOST_STALLS = 5;

  private final Invoker ingest;
  private final Consumer<String> notices;
  private final Workers timer = new Workers();
  private String complaint = "";

  /** Asks the stack for its status. */
  @FunctionalInterface
  interface Probe {
    StatusProbe ask() throws IOException;
  }

  Sweeper(Invoker ingest, Consumer<String> notices) {
    this.ingest = ingest;
    this.notices = notices;
  }

  static boolean isSweep(byte[] event) {
    return Arrays.equals(event, Sweep.EVENT.getBytes(UTF_8));
  }

  /**
   * Sweeps until the data of an earlier release has been upgraded. Until then the status is
   * unavailable, and says how far the upgrade is.
   *
   * @throws SetupException if the upgrade gets no further, as when it refuses the deploy
   */
  void awaitUpgrade(Probe status, Duration pause) throws IOException {
    String reached = "";
    int stalls = 0;
    try {
      for (StatusProbe now = status.ask(); now.isUnavailable(); now = status.ask()) {
        stalls = now.detail().equals(reached) ? stalls + 1 : 0;
        if (stalls == MOST_STALLS) {
          throw new SetupException(complaint.isEmpty() ? now.detail() : complaint);
        }
        if (stalls == 0) {
          notices.accept(now.detail());
        } else {
          Thread.sleep(pause.toMillis());
        }
        reached = now.detail();
        Result result = invoke();
        complaint = result.kind() == Result.Kind.REPLIED ? "" : result.errorMessage();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted during the upgrade.");
    }
    complaint = "";
  }

  void start() {
    timer.repeat("sweep", this::sweep, notices);
  }

  /** A cause that lasts is told once. The pool itself tells of a copy that has died. */
  private Duration sweep() throws InterruptedException {
    Result result = invoke();
    String cause = result.kind() == Result.Kind.FAILED ? result.errorMessage() : "";
    if (!cause.isEmpty() && !cause.equals(complaint)) {
      notices.accept("The sweep failed: " + cause);
    }
    complaint = cause;
    return INTERVAL;
  }

  private Result invoke() throws InterruptedException {
    return ingest.invoke(Sweep.EVENT.getBytes(UTF_8));
  }

  /** It does not wait for a sweep, which ends when the functions do. */
  @Override
  public void close() {
    timer.stop();
  }
}
