package dev.tine.internal.sim;

import static dev.tine.internal.sim.Violation.requireEqual;

import dev.tine.internal.log.Tuning;
import java.time.Duration;
import java.util.List;

/**
 * Moves the log on, hours after the last fault, and checks that clean-up has left no file behind.
 */
record Tidying(Schedule schedule, Build build) {
  /** Longer than clocks are wrong by, together with the time that readers get. */
  private static final long HOURS = Duration.ofHours(4).toMillis();

  void run() {
    Tuning tuning = schedule.tuning;
    long end = schedule.network.history.txid() + 1;
    // The fence is raised in two steps, and lies a lag behind the log.
    perform(tuning.lag() + tuning.folderTxids() + 1);
    perform(1);
    perform(1);
    long begun = schedule.now();
    for (int left = 2 + (int) end / 16; left > 0; left--) {
      perform(0);
    }
    requireEqual("Files that nothing lists", schedule.network.inventory.leaked(end), List.of());
    requireEqual("Replaced runs that stay", schedule.network.inventory.overdue(begun), List.of());
    schedule.trace.note(Event.CHECKED_FOR_LEAKS);
  }

  private void perform(int txids) {
    schedule.pass(HOURS);
    schedule.start(
        build,
        new Task(
            "tidy",
            List.of(),
            (engine, now) ->
                engine
                    .ingestor()
                    .operate(
                        now + Clients.LONGEST_TIMEOUT_MILLIS,
                        (session, outbox) -> {
                          for (int i = 0; i < txids; i++) {
                            session.writeAsAnyBuild(
                                work -> {
                                  work.transaction().makeBarrier();
                                  return work;
                                });
                          }
                          List<String> troubles =
                              session.database().log().maintenance().checkpoint(session.deadline());
                          return () -> troubles.forEach(Clients::requireNoAlarm);
                        })));
  }
}
