package dev.tine.internal.operate;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Amendment;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.StoredTrigger;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.keys.WindowScheme;
import dev.tine.internal.outbox.Outbox;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.read.Status;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.StoreException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Closes the windows that end by a time, in one txid, and then issues what has not been issued. */
record Close(Steps steps, Outbox outbox) {
  private static final int SOURCES_NAMED = 5;

  /** Each name has two parts: its state's keys, and then those that only the outbox still has. */
  private static final String PRESENT = " 1";

  private static final String GONE = " 2";

  static Operation begin(Beginning beginning) {
    Work work = beginning.work();
    Instant before = Instant.parse(beginning.request().target());
    requirePast(before, work.now());
    Operation.Options options = beginning.request().options();
    Status status = Status.of(work.view());
    List<String> obstacles = obstacles(work, status);
    if (!obstacles.isEmpty() && !options.force() && !options.dryRun()) {
      throw new TineException(
          TineException.Kind.CONFLICT,
          "Nothing was closed. " + String.join(" ", obstacles) + " To close anyway, give --force.");
    }
    Amendment next = new Amendment(work.catalog());
    // [close-never-goes-back]
    long closed = Math.max(next.closedBefore, before.toEpochMilli());
    if (!options.dryRun()) {
      next.closedBefore = closed;
      next.triggers.replaceAll(
          (name, old) ->
              isLeftOut(work, name)
                  ? new StoredTrigger(old.state(), false, old.since(), old.subjects())
                  : old);
      next.store(work.transaction());
    }
    List<String> notes = new ArrayList<>(obstacles);
    if (closed > before.toEpochMilli()) {
      notes.add("All that ends by %s was closed already.".formatted(Instant.ofEpochMilli(closed)));
    }
    notes.addAll(quietShards(status, before));
    return beginning.operation(before.toString(), closed, Operation.Phase.ISSUING).noting(notes);
  }

  void step() {
    Operation operation = steps.operation();
    boolean[] ended = {false};
    steps.run(
        work -> {
          SortedMap<String, Trigger<?, ?>> parts = new TreeMap<>();
          for (Trigger<?, ?> trigger : work.plan().billed()) {
            parts.put(trigger.name() + PRESENT, trigger);
            parts.put(trigger.name() + GONE, trigger);
          }
          SortedMap<String, Trigger<?, ?>> left = parts.tailMap(operation.place().part());
          ended[0] = left.isEmpty();
          return left.isEmpty()
              ? end(work)
              : page(work, left.firstKey(), requireNonNull(left.get(left.firstKey())));
        });
    if (ended[0]) {
      try {
        outbox.deliver();
      } catch (StoreException | TineException e) {
        // The entries are made, and the next sweep delivers them.
      }
    }
  }

  private Operation page(Work work, String part, Trigger<?, ?> trigger) {
    Operation operation = steps.operation();
    String after = part.equals(operation.place().part()) ? operation.place().after() : "";
    try {
      Issuing<?, ?> issuing = new Issuing<>(work, trigger, operation, steps.differences());
      Optional<String> last = part.endsWith(PRESENT) ? issuing.present(after) : issuing.gone(after);
      return last.isPresent()
          ? issuing.result().at(part, last.get())
          : issuing.result().at(part + "+", "");
    } catch (TineException e) {
      if (e.kind() == TineException.Kind.UNAVAILABLE) {
        throw e;
      }
      // A state that cannot be read keeps no other from being invoiced, and locks nothing.
      return operation
          .failing(
              "The entries of '%s' are missing. Close again once this is mended: %s"
                  .formatted(trigger.name(), e.getMessage()))
          .at(trigger.name() + GONE + "+", "");
    }
  }

  private Operation end(Work work) {
    Operation operation = steps.operation();
    if (!operation.options().dryRun() && operation.failure().isEmpty()) {
      Amendment next = new Amendment(work.catalog());
      next.issuedBefore = operation.horizon();
      next.store(work.transaction());
    }
    return operation.in(Operation.Phase.DONE);
  }

  private static void requirePast(Instant before, long now) {
    if (before.isAfter(Instant.ofEpochMilli(now))) {
      throw new TineException(
          TineException.Kind.BAD_REQUEST,
          "%s is in the future, and a close cannot be taken back.".formatted(before));
    }
    if (!before.truncatedTo(ChronoUnit.MILLIS).equals(before)
        || !WindowScheme.nearestTime(before).equals(before)) {
      throw new TineException(
          TineException.Kind.BAD_REQUEST,
          "The time of a close is a whole millisecond from the year 1 on.");
    }
  }

  /** [close-looks-first] Why the totals may lack records that have arrived. */
  private static List<String> obstacles(Work work, Status status) {
    List<String> obstacles = new ArrayList<>();
    if (status.pendingDeadLetters() > 0) {
      obstacles.add(
          "Dead letters are pending: %s. Replay or discard them with `tine dead-letters`."
              .formatted(status.pendingDeadLetters()));
    }
    status.held().stream()
        .limit(SOURCES_NAMED)
        .forEach(
            held ->
                obstacles.add(
                    "%s is %s, so its records are not all counted; `tine status` says why."
                        .formatted(
                            (held.source() + " " + held.shard()).strip(),
                            held.stuck() ? "stuck" : "held")));
    for (Trigger<?, ?> trigger : work.plan().billed()) {
      StateSpec<?, ?, ?> state = trigger.state();
      Generation live = work.catalog().state(state.name()).live();
      work.layout()
          .whyIncomplete(state)
          .or(() -> work.layout().obstacle(state, live))
          .ifPresent(obstacles::add);
      if (work.layout().canReach(state.name(), live)
          && !work.layout().canList(state.name(), live)) {
        throw new TineException(
            TineException.Kind.BAD_REQUEST,
            "State '%s' is in %s, which cannot list keys, so it cannot be closed. Keep it in another store."
                .formatted(state.name(), live.store()));
      }
    }
    work.catalog()
        .triggers()
        .forEach(
            (name, trigger) -> {
              if (trigger.bills() && isLeftOut(work, name)) {
                obstacles.add(
                    "This deploy lacks the entries '%s' of state '%s', so it cannot issue them. Declare them again."
                        .formatted(name, trigger.state()));
              }
            });
    return obstacles;
  }

  private static boolean isLeftOut(Work work, String trigger) {
    return work.plan().triggers().stream().noneMatch(declared -> declared.name().equals(trigger));
  }

  private static List<String> quietShards(Status status, Instant before) {
    return status.shards().stream()
        .filter(shard -> shard.position().arrived() < before.toEpochMilli())
        .limit(SOURCES_NAMED)
        .map(
            shard ->
                "The last record applied from %s %s arrived at %s, so that shard is behind or idle."
                    .formatted(
                        shard.source(),
                        shard.shard(),
                        Instant.ofEpochMilli(shard.position().arrived())))
        .toList();
  }
}
