package dev.tine.internal.sim;

import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Generation;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.operate.Progress;
import dev.tine.internal.records.Applied;
import dev.tine.internal.records.Ref;
import dev.tine.internal.runs.Row;
import dev.tine.internal.state.Lateness;
import dev.tine.internal.store.StoreException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** Closes, rebuilds, cancels and erases in a {@link Meter}, and checks what the replies claim. */
final class Operator {
  /** What the name of a rebuild's task starts with. */
  static final String REBUILD = "rebuild ";

  private static final long LONGEST = Clients.LONGEST_TIMEOUT_MILLIS;

  /** The refusals that an operator may rightly get. */
  private static final List<String> REFUSALS =
      List.of(
          "is not this one",
          "Another deploy",
          "Another operation",
          "A later build",
          "whose window is closed",
          "was given up",
          "A forced close has taken",
          "No rebuild is running",
          "in use already",
          "is final, since",
          "no record with the ref",
          "Nothing was closed",
          "cannot be corrected",
          "is incomplete",
          "Simulated failure",
          "The time ran out",
          "Try again.");

  private enum Wish {
    CLOSE,
    REBUILD,
    CANCEL,
    ERASE,
    SWEEP,
    ABANDON
  }

  private interface Call {
    /** Calls the engine, and returns the check of its reply. */
    Runnable make(Operations operations, long deadline);
  }

  private final Trace trace;
  private final List<Wish> wishes = new ArrayList<>();
  private final int keenness;

  /** Each operator has a few wishes, so that the same ones meet often. */
  Operator(Dice dice, Trace trace) {
    this.trace = trace;
    this.keenness = dice.oneOf(20, 35, 50);
    for (int left = dice.between(2, 5); left > 0; left--) {
      wishes.add(Wish.values()[dice.oneOf(0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5)]);
    }
  }

  Task any(Dice dice, History history) {
    if (!dice.percent(history.txid() < 3 ? 3 : keenness)) {
      return null;
    }
    long timeout = dice.oneOf(30, 4_000, 30_000, 120_000, 120_000, 120_000);
    Optional<Operation> running = history.running();
    if (running.isPresent() && dice.percent(35)) {
      return goOn(running.get(), dice.percent(50), history, timeout);
    }
    OptionalLong anew = OptionalLong.empty();
    Operation.Options options =
        new Operation.Options(dice.percent(10), dice.percent(50), false, dice.percent(70));
    return switch (dice.pick(wishes)) {
      case CLOSE ->
          close(Meter.start(dice.between(1, Meter.DAYS - 1)), options, anew, history, timeout);
      case REBUILD -> rebuild(options, anew, timeout);
      case ERASE -> erase(Meter.subject(dice.between(0, 1)), anew, history, timeout);
      case CANCEL -> cancel(dice, history, timeout);
      case SWEEP -> sweep(timeout);
      case ABANDON ->
          task(
              "abandon",
              timeout,
              (operations, deadline) -> {
                operations.abandon(Meter.STATE, anew, deadline);
                return () -> {};
              });
    };
  }

  /** Ends what is running, and fills a state that a cancel has left incomplete. */
  Task unfinished(History history) {
    boolean incomplete =
        history.catalog().states().values().stream()
            .anyMatch(state -> state.live().gap() != Generation.Gap.NONE);
    return history
        .running()
        .map(
            running ->
                running.options().dryRun() ? goOn(running, true, history, LONGEST) : sweep(LONGEST))
        .orElse(
            incomplete
                ? rebuild(
                    new Operation.Options(false, true, false, false), OptionalLong.empty(), LONGEST)
                : null);
  }

  /**
   * Closes all days but the last, so that every closed key must have had all its entries. If
   * nothing is closed yet, it may leave that out.
   */
  List<Task> last(History history, boolean mustClose) {
    if (!mustClose && history.catalog().closedBefore() == Lateness.NO_CLOSE) {
      return List.of(sweep(LONGEST));
    }
    Operation.Options force = new Operation.Options(false, false, false, true);
    return List.of(
        close(Meter.start(Meter.DAYS - 1), force, OptionalLong.empty(), history, LONGEST),
        sweep(LONGEST));
  }

  private Task goOn(Operation operation, boolean named, History history, long timeout) {
    OptionalLong id = named ? OptionalLong.of(operation.id()) : OptionalLong.empty();
    return switch (operation.kind()) {
      case CLOSE ->
          close(Instant.parse(operation.target()), operation.options(), id, history, timeout);
      case REBUILD -> rebuild(operation.options(), id, timeout);
      case ERASE ->
          erase(
              Meter.subject(operation.target().equals(Own.subject(Meter.subject(0))) ? 0 : 1),
              id,
              history,
              timeout);
    };
  }

  private Task close(
      Instant before, Operation.Options options, OptionalLong id, History history, long timeout) {
    return task(
        "close " + before + " " + options,
        timeout,
        (operations, deadline) ->
            whenDone(
                operations.close(before, options, id, deadline),
                Event.CLOSE,
                () ->
                    options.dryRun() || history.catalog().issuedBefore() >= before.toEpochMilli()));
  }

  private Task rebuild(Operation.Options options, OptionalLong id, long timeout) {
    return task(
        REBUILD + options,
        timeout,
        (operations, deadline) ->
            whenDone(
                operations.rebuild(Meter.STATE, options, id, deadline), Event.REBUILD, () -> true));
  }

  /** An erase that is done must have hidden the subject at some txid since it was asked for. */
  private Task erase(String subject, OptionalLong id, History history, long timeout) {
    long asked = id.orElse(history.txid());
    return task(
        "erase " + subject,
        timeout,
        (operations, deadline) ->
            whenDone(
                operations.erase(subject, id, deadline),
                Event.ERASE,
                () ->
                    history.commits().stream()
                        .anyMatch(
                            commit ->
                                commit.txid() >= asked
                                    && commit.catalog().erasing().equals(subject))));
  }

  private Task cancel(Dice dice, History history, long timeout) {
    List<Row> applied =
        history.commits().stream().flatMap(commit -> commit.stored(Own.HISTORY).stream()).toList();
    if (applied.isEmpty()) {
      return null;
    }
    String key = (dice.percent(30) ? applied.get(0) : dice.pick(applied)).key();
    boolean force = dice.percent(30);
    return task(
        "cancel " + key,
        timeout,
        (operations, deadline) -> {
          operations.cancel(Ref.at(key).toString(), force, deadline);
          return () ->
              require(
                  history.commits().stream()
                      .map(commit -> commit.rows().get(key))
                      .anyMatch(row -> row != null && Applied.in(row).cancelled()),
                  Event.CANCEL);
        });
  }

  private Task sweep(long timeout) {
    return task(
        "sweep",
        timeout,
        (operations, deadline) -> {
          operations.sweep(deadline);
          return () -> {};
        });
  }

  private Runnable whenDone(Progress progress, Event event, BooleanSupplier happened) {
    return () -> {
      if (progress.isDone()) {
        require(happened.getAsBoolean(), event);
      }
    };
  }

  private void require(boolean happened, Event event) {
    if (!happened) {
      throw new Violation("A reply said that this was done, and it was not: " + event);
    }
    trace.note(event);
  }

  private Task task(String name, long timeout, Call call) {
    return new Task(
        name,
        List.of(),
        (engine, now) -> {
          try {
            return call.make(new Operations(engine.ingestor()), now + timeout);
          } catch (StoreException e) {
            return () -> {};
          } catch (TineException e) {
            Clients.requireNoAlarm(e.getMessage());
            if (REFUSALS.stream().noneMatch(e.getMessage()::contains)) {
              throw e;
            }
            return () -> trace.say(e::getMessage);
          }
        });
  }
}
