package dev.tine.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Watches processes that are not this JVM's own children. */
final class Processes {
  private Processes() {}

  /** In a container, a dead orphan may never be reaped. It has no command line any more. */
  static void awaitEnd(List<ProcessHandle> processes) {
    Instant deadline = Instant.now().plus(Tine.PATIENCE);
    for (ProcessHandle process : processes) {
      while (process.info().command().isPresent()) {
        assertThat(Instant.now()).as("%s still runs", process.info()).isBefore(deadline);
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
      }
    }
  }
}
