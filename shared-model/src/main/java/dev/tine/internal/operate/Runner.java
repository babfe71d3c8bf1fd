package dev.tine.internal.operate;

import dev.tine.RetryableException;
import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.outbox.Outbox;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Takes operations as far as one invocation can. One runs at a time, and whoever finds one running
 * helps it to its end, so none can lock the others out.
 */
final class Runner {
  /** A reply lists about so many characters of differences at most. */
  private static final int DIFFERENCE_CHARS = 128 << 10;

  private final Session session;
  private final Outbox outbox;
  private final Backlog backlog;
  private final List<Progress.Difference> differences = new ArrayList<>();
  private long differenceChars;

  /** What the last step has waited for in vain. The function is then wanted for batches. */
  private Optional<String> awaited = Optional.empty();

  /** What a caller asks for. An erase's target is the subject itself. */
  record Request(Operation.Kind kind, String target, Operation.Options options) {
    boolean isMetBy(Operation operation) {
      Operation.Options stored = operation.options();
      return operation.kind() == kind
          && operation.target().equals(kind == Operation.Kind.ERASE ? Own.subject(target) : target)
          && (kind == Operation.Kind.CLOSE
              ? stored.dryRun() == options.dryRun()
                  && stored.force() == options.force()
                  && stored.unattended() == options.unattended()
              : stored.equals(options));
    }
  }

  Runner(Session session, Outbox outbox, Backlog backlog) {
    this.backlog = backlog;
    this.session = session;
    this.outbox = outbox;
  }

  Progress run(Request request, OptionalLong named) {
    Progress progress = follow(named, request::isMetBy, last -> join(request, last));
    Optional<Operation> failed =
        progress.operation().filter(one -> one.isDone() && !one.failure().isEmpty());
    if (failed.isPresent()) {
      throw new TineException(TineException.Kind.CONFLICT, failed.get().failure());
    }
    return progress;
  }

  Progress abandon(String state, OptionalLong named) {
    Predicate<Operation> isRebuild =
        one -> one.kind() == Operation.Kind.REBUILD && one.target().equals(state);
    return follow(
        named,
        isRebuild,
        last -> {
          Operation running =
              last.filter(one -> !one.isDone() && isRebuild.test(one))
                  .orElseThrow(
                      () ->
                          new TineException(TineException.Kind.CONFLICT, "No rebuild is running."));
          if (running.phase() == Operation.Phase.CLEARING
              && running.failure().isEmpty()
              && !running.options().dryRun()) {
            throw new TineException(
                TineException.Kind.CONFLICT,
                "The rebuild's values are in use already. Run it again to finish it.");
          }
          return giveUp(running, "The rebuild was given up.", true)
              ? OptionalLong.empty()
              : OptionalLong.of(running.id());
        });
  }

  /** Whether its last step has waited in vain. */
  boolean isWaiting() {
    return awaited.isPresent();
  }

  /**
   * Works on one operation until it is done or the time is short.
   *
   * @param start does something towards having an operation to follow, and returns its id if so
   */
  private Progress follow(
      OptionalLong named,
      Predicate<Operation> isMine,
      Function<Optional<Operation>, OptionalLong> start) {
    // A step that began with less time than this would seldom end, and its work would be lost.
    long reserve = session.millisLeft() / 3;
    OptionalLong id = named;
    Optional<Operation> mine = Optional.empty();
    Optional<String> stopped = Optional.empty();
    try {
      for (int turn = 0; ; turn++) {
        Optional<Operation> last = last();
        if (id.isPresent()) {
          mine = Optional.of(find(last, id.getAsLong(), isMine));
        }
        boolean full =
            session.millisLeft() <= reserve
                || differenceChars >= DIFFERENCE_CHARS
                || awaited.isPresent();
        if (mine.filter(Operation::isDone).isPresent() || (turn > 0 && full)) {
          break;
        }
        if (mine.isPresent()) {
          step(mine.get());
        } else {
          id = start.apply(last);
        }
      }
    } catch (StoreException | RetryableException e) {
      stopped = Optional.of(String.valueOf(e.getMessage()));
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.UNAVAILABLE) {
        throw e;
      }
      stopped = Optional.of(String.valueOf(e.getMessage()));
    }
    if (mine.isEmpty() && named.isPresent()) {
      throw new TineException(TineException.Kind.UNAVAILABLE, stopped.orElse("") + " Try again.");
    }
    return new Progress(mine, differences, stopped.or(() -> awaited));
  }

  private OptionalLong join(Request request, Optional<Operation> last) {
    Optional<Operation> running = last.filter(one -> !one.isDone());
    if (running.isEmpty()) {
      return begin(request);
    }
    Operation other = running.get();
    boolean sameCode =
        other.kind() != Operation.Kind.REBUILD || other.build().equals(session.build());
    // The subject's records have been counting again since this phase
    // began.
    boolean forgetting =
        other.phase() == Operation.Phase.FORGETTING
            && session.database().host().keeps(Rule.LATE_ERASE_BEGINS_ANEW);
    if (request.isMetBy(other)
        && !forgetting
        && other.failure().isEmpty()
        && !other.options().dryRun()
        && sameCode) {
      return OptionalLong.of(other.id());
    }
    if (isAwaited(other)) {
      giveUp(other, "Another operation has begun since this dry run did. Run it again.", false);
    } else if (!sameCode && other.phase() != Operation.Phase.CLEARING) {
      giveUp(other, "Another deploy has ended this rebuild. Run it again.", false);
    } else if (request.options().force() && Close.hasClosedNothing(other)) {
      giveUp(other, "A forced close has taken this one's place.", false);
    } else {
      // A build that was rolled back to may not write, and so could never end the other one.
      makeCurrent(request);
      step(other);
    }
    return OptionalLong.empty();
  }

  private void makeCurrent(Request request) {
    if (request.kind() == Operation.Kind.REBUILD) {
      Rebuild.makeCurrent(session, request.target(), request.options().dryRun());
    }
  }

  OptionalLong begin(Request request) {
    makeCurrent(request);
    return session
        .write(
            work -> {
              if (isBusy(work)) {
                return OptionalLong.empty();
              }
              Beginning beginning = new Beginning(session, work, request, backlog);
              Operation operation =
                  switch (request.kind()) {
                    case CLOSE -> Close.begin(beginning);
                    case REBUILD -> Rebuild.begin(beginning);
                    case ERASE -> Erase.begin(beginning);
                  };
              operation.store(work.transaction());
              return OptionalLong.of(operation.id());
            })
        .result();
  }

  static boolean isBusy(Work work) {
    return Operation.in(work.transaction().get(Own.OPERATION_KEY))
        .filter(one -> !one.isDone())
        .isPresent();
  }

  void step(Operation operation) {
    Steps steps = new Steps(session, operation);
    switch (operation.kind()) {
      case CLOSE -> {
        if (operation.phase() == Operation.Phase.AWAITING) {
          awaited = new Awaiting(steps, backlog).step();
        } else {
          new Close(steps, outbox).step();
        }
      }
      case REBUILD -> new Rebuild(steps).step();
      case ERASE -> new Erase(steps).step();
    }
    for (Progress.Difference one : steps.differences()) {
      differenceChars += one.key().length() + one.before().length() + one.after().length();
      if (differenceChars < 4L * DIFFERENCE_CHARS) {
        differences.add(one);
      }
    }
    session.maintain();
  }

  /** Gives up a dry run or a rebuild, and returns whether there was anything left to give up. */
  boolean giveUp(Operation operation, String cause, boolean forGood) {
    if (operation.phase() == Operation.Phase.CLEARING) {
      return false;
    }
    new Steps(session, operation)
        .commit(
            work ->
                operation.kind() == Operation.Kind.REBUILD
                    ? Rebuild.giveUp(work, operation, cause, forGood)
                    : operation.failing(cause).in(Operation.Phase.DONE));
    return true;
  }

  static boolean isAwaited(Operation operation) {
    return operation.options().dryRun() && operation.phase() != Operation.Phase.CLEARING;
  }

  Optional<Operation> last() {
    return session.database().read(view -> Operation.in(view.snapshot().get(Own.OPERATION_KEY)));
  }

  private static Operation find(Optional<Operation> last, long id, Predicate<Operation> isMine) {
    return last.filter(one -> one.id() == id && isMine.test(one))
        .orElseThrow(
            () ->
                new TineException(
                    TineException.Kind.CONFLICT,
                    "Operation %s is not this one, or has ended before a later one began. Run the command again."
                        .formatted(id)));
  }
}
