package dev.tine.internal.operate;

import dev.tine.internal.TineException;
import dev.tine.internal.catalog.LastClose;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.catalog.View;
import dev.tine.internal.operate.Runner.Request;
import dev.tine.internal.outbox.Outbox;
import dev.tine.internal.state.StateSpec;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Chooses the operations that no caller drives, for one sweep. */
final class Unattended {
  /** Only its caller wants what a dry run finds, so one that has no caller is given up. */
  private static final long DRY_RUN_MILLIS = Duration.ofHours(6).toMillis();

  private final Session session;
  private final Backlog backlog;
  private final Runner runner;

  Unattended(Session session, Outbox outbox, Backlog backlog) {
    this.session = session;
    this.backlog = backlog;
    this.runner = new Runner(session, outbox, backlog);
  }

  /**
   * Finishes the running operation, fills incomplete states, makes a close that is due, and deletes
   * old states. Returns whether it did any.
   */
  boolean finish() {
    long reserve = session.millisLeft() / 3;
    boolean worked = false;
    boolean closed = false;
    while (session.millisLeft() > reserve && !runner.isWaiting()) {
      Optional<Operation> running = runner.last().filter(one -> !one.isDone());
      if (running.isEmpty()) {
        Optional<String> state = session.database().read(this::nextToFill);
        if (state.isPresent()) {
          fill(state.get());
        } else if (!closed && closeIfDue()) {
          closed = true;
        } else if (!deleteOldState()) {
          break;
        }
      } else if (!Runner.isAwaited(running.get())) {
        runner.step(running.get());
      } else if (session.now() - running.get().started() > DRY_RUN_MILLIS) {
        runner.giveUp(running.get(), "The dry run was not taken to its end.", false);
      } else {
        break;
      }
      worked = true;
    }
    session.report(
        session.database().read(LastClose::troubleIn).stream()
            .map(trouble -> "Periods do not close by themselves: " + trouble)
            .toList());
    return worked;
  }

  /** A state that cannot be filled says so from then on, and is not tried again by this build. */
  private void fill(String state) {
    try {
      runner.begin(new Request(Operation.Kind.REBUILD, state, Operation.Options.NONE));
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.CONFLICT) {
        throw e;
      }
      session.write(work -> Rebuild.noteFailure(work, state, session.build()));
      session.report(List.of(String.valueOf(e.getMessage())));
    }
  }

  private boolean closeIfDue() {
    Optional<Request> due = session.database().read(TimedClose::due);
    try {
      due.ifPresent(runner::begin);
    } catch (TineException e) {
      if (e.kind() == TineException.Kind.UNAVAILABLE) {
        throw e;
      }
      LastClose refused = new LastClose(0, 0, 0, String.valueOf(e.getMessage()));
      session.write(
          work -> {
            if (!LastClose.in(work.view()).equals(Optional.of(refused))) {
              refused.store(work);
            }
            return refused;
          });
    }
    return due.isPresent();
  }

  private boolean deleteOldState() {
    Function<View, Optional<String>> next =
        view ->
            Clearing.nextToDelete(view)
                .filter(state -> session.registration().whyReplaced(view.catalog()).isEmpty());
    return session.database().read(next).isPresent()
        && session
            .write(
                work -> {
                  Optional<Operation> begun =
                      next.apply(work.view())
                          .filter(state -> !Runner.isBusy(work))
                          .map(
                              state ->
                                  new Request(
                                      Operation.Kind.REBUILD, state, Operation.Options.NONE))
                          .map(request -> new Beginning(session, work, request, backlog))
                          .map(Clearing::beginToDelete);
                  begun.ifPresent(operation -> operation.store(work.transaction()));
                  return begun.isPresent();
                })
            .result();
  }

  private Optional<String> nextToFill(View view) {
    if (session.registration().whyReplaced(view.catalog()).isPresent()) {
      return Optional.empty();
    }
    return view.plan().states().stream()
        .filter(state -> view.layout().whyIncomplete(state).isPresent())
        .map(StateSpec::name)
        .filter(
            name ->
                !view.catalog().states().containsKey(name)
                    || !view.catalog().state(name).live().build().equals(session.build()))
        .findFirst();
  }
}
