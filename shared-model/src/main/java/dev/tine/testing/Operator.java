package dev.tine.testing;

import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.operate.Progress;
import dev.tine.internal.read.Events;
import dev.tine.testing.Truth.Sent;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the commands, and when one is refused does what the message says, and nothing else. */
final class Operator<R> {
  private static final int MOST_TRIES = 12;
  private static final int MOST_NESTED = 6;
  private static final Pattern REBUILD = Pattern.compile("`tine rebuild ([\\w-]+)`");
  private static final Pattern REBUILD_EACH =
      Pattern.compile("`tine rebuild` for each [^:]*: ([\\w, -]+)\\.");
  private static final Pattern AGAIN = Pattern.compile("(Close|Run it|Try) again\\.");
  private static final Pattern FAILED_KEY =
      Pattern.compile("\\[\"([^\"]+)\".*(cannot be totalled|has no terms)");

  private final Invoker invoker;
  private final Inbox<R> inbox;
  private final Releases<R> releases;
  private final Truth<R> truth;
  private final Consumer<String> signUp;
  private int nested;

  /** One call of an operation. */
  interface Call {
    Progress call(Operations operations, OptionalLong id, long deadline);
  }

  /** Takes what sends the terms of a subject who has none. */
  Operator(
      Invoker invoker,
      Inbox<R> inbox,
      Releases<R> releases,
      Truth<R> truth,
      Consumer<String> signUp) {
    this.signUp = signUp;
    this.invoker = invoker;
    this.inbox = inbox;
    this.releases = releases;
    this.truth = truth;
  }

  /** Deploys a release, or what a refusal makes of it. If that is nothing, the old one runs on. */
  void deploy(BillingJob<R> release) {
    BillingJob<R> next = release;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      log("deploy " + next);
      try {
        releases.deploy(next);
        return;
      } catch (TineException e) {
        log("  refused: " + e.getMessage());
        Optional<BillingJob<R>> mended = next.mended(String.valueOf(e.getMessage()));
        if (mended.isEmpty()) {
          return;
        }
        next = mended.get();
      }
    }
    throw new AssertionError("The deploy is still refused.");
  }

  /** Closes. If some keys have no value, {@code partly} gets the message before they are mended. */
  void close(Instant before, Consumer<String> partly) {
    insist(
        "close " + before,
        flags -> {
          try {
            finish((run, id, deadline) -> run.close(before, options(flags), id, deadline));
          } catch (TineException e) {
            String message = String.valueOf(e.getMessage());
            if (FAILED_KEY.matcher(message).find()) {
              partly.accept(message);
            }
            throw e;
          }
        });
  }

  void rebuild(String state) {
    insist(
        "rebuild " + state,
        flags -> finish((run, id, deadline) -> run.rebuild(state, options(flags), id, deadline)));
  }

  void erase(String subject) {
    insist(
        "erase " + subject,
        flags -> finish((run, id, deadline) -> run.erase(subject, id, deadline)));
  }

  /** Cancels an event, and returns whether it has. A frozen window is a reason not to. */
  boolean cancel(Sent<R> event) {
    return cancel(event, false);
  }

  private boolean cancel(Sent<R> event, boolean needed) {
    Events.Filter at = new Events.Filter(event.subject(), event.time(), event.time().plusMillis(1));
    insist(
        "cancel " + event.text(),
        flags -> {
          String ref =
              invoker.stack().contents().events(at).stream()
                  .filter(one -> one.data().toString().equals(event.text()))
                  .findFirst()
                  .orElseThrow(() -> new AssertionError("The history lacks " + event.text()))
                  .ref();
          try {
            invoker.untilAnswered(
                (ingestor, deadline) ->
                    new Operations(ingestor, inbox)
                        .cancel(ref, flags.contains("--force"), deadline));
            truth.cancel(event);
          } catch (TineException e) {
            if (needed
                || !String.valueOf(e.getMessage()).contains("acceptLate() takes corrections")) {
              throw e;
            }
            log("  refused for good: " + e.getMessage());
          }
        });
    return !truth.events().contains(event);
  }

  /** Begins an operation, and leaves it to others when the function is killed or it is refused. */
  void interrupt(String what, int writes, Call call) {
    log("interrupt " + what);
    try {
      invoker.dyingAfter(
          writes,
          (ingestor, deadline) ->
              call.call(new Operations(ingestor, inbox), OptionalLong.empty(), deadline));
    } catch (TineException e) {
      log("  refused: " + e.getMessage());
    }
  }

  /** Takes a step, with the options that its refusals have named, until it is done. */
  void insist(String what, Consumer<Set<String>> step) {
    Set<String> flags = new HashSet<>();
    nested++;
    for (int tries = 0; tries < MOST_TRIES && nested <= MOST_NESTED; tries++) {
      log(what + (flags.isEmpty() ? "" : " " + flags));
      try {
        step.accept(flags);
        nested--;
        return;
      } catch (TineException e) {
        log("  refused: " + e.getMessage());
        takeWayOut(String.valueOf(e.getMessage()), flags);
      }
    }
    throw new AssertionError("The ways out lead nowhere: '%s' is still refused.".formatted(what));
  }

  private void takeWayOut(String refusal, Set<String> flags) {
    Matcher each = REBUILD_EACH.matcher(refusal);
    Matcher one = REBUILD.matcher(refusal);
    Matcher key = FAILED_KEY.matcher(refusal);
    Optional<BillingJob<R>> mended = releases.running().mended(refusal);
    if (refusal.contains("`tine dead-letters`")) {
      insist("resolve dead letters", same -> inbox.resolveLetters());
    } else if (refusal.contains("once ingest has caught up")) {
      insist("read the sources", same -> inbox.drain());
    } else if (mended.isPresent()) {
      deploy(mended.get());
    } else if (each.find()) {
      Arrays.stream(each.group(1).split(", ")).forEach(this::rebuild);
    } else if (one.find()) {
      rebuild(one.group(1));
    } else if (key.find()) {
      if (key.group(2).equals("has no terms")) {
        signUp.accept(key.group(1));
      } else {
        cancelLargest(key.group(1));
      }
    } else if (!AGAIN.matcher(refusal).find()
        && List.of("--fresh-lookups", "--reopen", "--force").stream()
            .noneMatch(flag -> refusal.contains(flag) && flags.add(flag))) {
      throw new AssertionError("This refusal names no way out that is left to try: " + refusal);
    }
  }

  /** The record at fault is taken to be the one with the longest number. */
  private void cancelLargest(String subject) {
    truth.events().stream()
        .filter(event -> event.subject().equals(subject))
        .reduce((one, later) -> digits(one.text()) > digits(later.text()) ? one : later)
        .ifPresent(event -> cancel(event, true));
  }

  private static int digits(String text) {
    return Arrays.stream(text.split("\\D")).mapToInt(String::length).max().orElse(0);
  }

  private void finish(Call call) {
    OptionalLong id = OptionalLong.empty();
    for (int calls = 0; calls < MOST_TRIES; calls++) {
      OptionalLong named = id;
      Progress progress =
          invoker.untilAnswered(
              (ingestor, deadline) -> call.call(new Operations(ingestor, inbox), named, deadline));
      if (progress.isDone()) {
        return;
      }
      id = progress.id();
    }
    throw new AssertionError("The operation does not end.");
  }

  static Operation.Options options(Set<String> flags) {
    return new Operation.Options(
        flags.contains("--dry-run"),
        flags.contains("--reopen"),
        flags.contains("--fresh-lookups"),
        flags.contains("--force"));
  }

  private void log(String step) {
    invoker.log().accept(step);
  }
}
