package dev.tine.internal.operate;

import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The first phase of a close. It waits a little for the records that had arrived when the close
 * began, and refuses it if they do not come. Later records do not hold it up.
 */
record Awaiting(Steps steps, Backlog backlog) {
  private static final long PATIENCE_MILLIS = 20_000;
  private static final long PAUSE_MILLIS = 500;
  private static final int ASKS_PER_STEP = 6;
  private static final int SOURCES_NAMED = 5;

  /** Returns what it is still waiting for, if the close can neither go on nor be refused yet. */
  Optional<String> step() {
    Session session = steps.session();
    Operation operation = steps.operation();
    Ledger ledger = new Ledger(session.database(), session.now() + session.millisLeft() / 4);
    List<String> waiting = backlog.waiting(operation.started(), ledger);
    for (int asks = 1;
        asks < ASKS_PER_STEP && !waiting.isEmpty() && session.now() < ledger.deadline();
        asks++) {
      ledger.host().sleep(PAUSE_MILLIS);
      waiting = backlog.waiting(operation.started(), ledger);
    }
    List<String> named = new ArrayList<>(waiting.stream().limit(SOURCES_NAMED).toList());
    if (!named.isEmpty()) {
      if (!operation.options().dryRun() && session.now() < operation.started() + PATIENCE_MILLIS) {
        return Optional.of(named.get(0));
      }
      named.add("Close again once ingest has caught up.");
    }
    steps.run(
        work ->
            operation.build().equals(session.build())
                ? Close.afterSources(work, operation, named)
                : Close.overtaken(operation));
    return Optional.empty();
  }
}
