package dev.tine.internal.sim;

import dev.tine.internal.TineException;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.operate.Progress;
import dev.tine.internal.read.Events;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Operation;
import dev.tine.internal.store.Orders;
import dev.tine.internal.store.StoreException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** Closes, rebuilds, cancels and erases in a {@link Meter}, and checks what the replies claim. */
final class Operator {
  /** The name of a cancel's task is this and the record's number. */
  static final String CANCEL = "cancel ";

  /** The refusals that an operator may rightly get. */
  private static final List<String> REFUSALS =
      List.of(
          "One operation runs at a time",
          "is not this one",
          "Another deploy",
          "by a later deploy",
          "whose window is closed",
          "was given up",
          "No rebuild is running",
          "in use already",
          "is final, since",
          "no record with the ref",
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

  private final Meter meter;
  private final Trace trace;
  private final List<Wish> wishes = new ArrayList<>();
  private final int keenness;

  /** Each operator has a few wishes, so that the same ones meet often. */
  Operator(Meter meter, Dice dice, Trace trace) {
    this.meter = meter;
    this.trace = trace;
    this.keenness = dice.oneOf(25, 40, 55);
    for (int left = dice.between(2, 5); left > 0; left--) {
      wishes.add(Wish.values()[dice.oneOf(0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5)]);
    }
  }

  static boolean isRightlyRefused(TineException e) {
    return REFUSALS.stream().anyMatch(e.getMessage()::contains);
  }

  Task any(Dice dice, History history, Queries queries) {
    if (history.commits().isEmpty() ? !dice.percent(5) : !dice.percent(keenness)) {
      return null;
    }
    long timeout = dice.oneOf(30, 4_000, 30_000, 120_000, 120_000, 120_000);
    Optional<Operation> running = orders(history).running();
    if (running.isPresent() && dice.percent(50)) {
      return goOn(running.get(), dice.percent(50), history, timeout);
    }
    OptionalLong anew = OptionalLong.empty();
    return switch (dice.pick(wishes)) {
      case CLOSE -> close(Meter.start(dice.between(1, Meter.DAYS - 1)), anew, history, timeout);
      case REBUILD ->
          rebuild(new Operations.Options(dice.percent(10), dice.percent(50)), anew, timeout);
      case ERASE -> erase(Meter.subject(dice.between(0, 1)), anew, history, timeout);
      case CANCEL -> cancel(dice, history, queries, timeout);
      case ABANDON ->
          task(
              "abandon",
              timeout,
              (operations, deadline) -> {
                operations.abandon(Meter.STATE, anew, deadline);
                return () -> {};
              });
      case SWEEP ->
          task(
              "sweep",
              timeout,
              (operations, deadline) -> {
                operations.sweep(deadline);
                return () -> {};
              });
    };
  }

  /** Ends what is running, and rebuilds if the second build may not write without that. */
  Task unfinished(History history) {
    Optional<Operation> running = orders(history).running();
    if (running.isPresent()) {
      return goOn(running.get(), false, history, Clients.LONGEST_TIMEOUT_MILLIS);
    }
    boolean barred =
        orders(history).barred().stream()
            .anyMatch(Bytes.of(meter.second().name()).digest()::startsWith);
    return barred
        ? rebuild(
            new Operations.Options(false, true),
            OptionalLong.empty(),
            Clients.LONGEST_TIMEOUT_MILLIS)
        : null;
  }

  private Task goOn(Operation operation, boolean named, History history, long timeout) {
    OptionalLong id = named ? OptionalLong.of(operation.id()) : OptionalLong.empty();
    return switch (operation.kind()) {
      case CLOSE -> close(Instant.parse(operation.target()), id, history, timeout);
      case ERASE -> erase(operation.target(), id, history, timeout);
      case REBUILD ->
          rebuild(
              new Operations.Options(operation.settings().dryRun(), operation.settings().reopen()),
              id,
              timeout);
    };
  }

  private Task close(Instant before, OptionalLong id, History history, long timeout) {
    return task(
        "close " + before,
        timeout,
        (operations, deadline) ->
            whenDone(
                operations.close(before, id, deadline),
                Event.CLOSE,
                () -> orders(history).finalBefore() >= before.toEpochMilli()));
  }

  private Task rebuild(Operations.Options options, OptionalLong id, long timeout) {
    return task(
        "rebuild " + options,
        timeout,
        (operations, deadline) ->
            whenDone(
                operations.rebuild(Meter.STATE, options, id, deadline), Event.REBUILD, () -> true));
  }

  private Task erase(String subject, OptionalLong id, History history, long timeout) {
    Views asked = Views.fromNow(meter, history);
    return task(
        "erase " + subject,
        timeout,
        (operations, deadline) ->
            whenDone(
                operations.erase(subject, id, deadline),
                Event.ERASE,
                () -> asked.isBeingErased(subject.equals(Meter.subject(0)) ? 0 : 1)));
  }

  private Task cancel(Dice dice, History history, Queries queries, long timeout) {
    List<Events.Event> events = new Contents(queries).events(MeterReads.allOf(dice.between(0, 1)));
    if (events.isEmpty()) {
      return null;
    }
    Events.Event event = dice.percent(50) ? events.get(0) : dice.pick(events);
    String name = CANCEL + Use.parse(event.data()).number();
    return task(
        name,
        timeout,
        (operations, deadline) -> {
          operations.cancel(event.ref(), deadline);
          return () ->
              require(
                  history.commits().stream().anyMatch(commit -> commit.task().equals(name)),
                  Event.CANCEL);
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
            if (!isRightlyRefused(e)) {
              throw e;
            }
            return () -> {
              trace.say(e::getMessage);
              if (e.getMessage().contains("whose window is closed")) {
                trace.note(Event.REFUSED_REBUILD);
              }
            };
          }
        });
  }

  private static Orders orders(History history) {
    List<History.Decree> decrees = history.decrees();
    return decrees.isEmpty() ? Orders.NONE : decrees.get(decrees.size() - 1).orders();
  }
}
