package dev.tine.internal.operate;

import dev.tine.RetryableException;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Database;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.read.SinkStatus;
import dev.tine.internal.read.WatermarkStatus;
import dev.tine.internal.records.BearerKey;
import dev.tine.internal.records.Ref;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

/**
 * What an operator can do to a topology's numbers. A close, a rebuild or an erase may take several
 * calls: repeat the call, with the {@link Progress#id} of the last reply, until that is done.
 * Without an id, a call joins the same operation if that is running, and otherwise begins it. One
 * that nobody calls again is finished by the sweep.
 */
public record Operations(Ingestor ingestor, Backlog backlog) {
  /** For a topology with no source to ask. */
  public Operations(Ingestor ingestor) {
    this(ingestor, Backlog.NONE);
  }

  /** Closes every window that ends by a time, and issues what has not been issued. */
  public Progress close(Instant before, Operation.Options options, OptionalLong id, long deadline) {
    return run(deadline, id, new Runner.Request(Operation.Kind.CLOSE, before.toString(), options));
  }

  /** Computes a state anew from the history. */
  public Progress rebuild(String state, Operation.Options options, OptionalLong id, long deadline) {
    return run(deadline, id, new Runner.Request(Operation.Kind.REBUILD, state, options));
  }

  /** Gives up a rebuild that has not yet put its values in use. */
  public Progress abandon(String state, OptionalLong id, long deadline) {
    return ingestor.operate(
        deadline, (session, outbox) -> new Runner(session, outbox, backlog).abandon(state, id));
  }

  /** Removes what is stored about a subject. */
  public Progress erase(String subject, OptionalLong id, long deadline) {
    try {
      HistorySpec.requireSubject(subject);
    } catch (IllegalArgumentException e) {
      throw new TineException(TineException.Kind.BAD_REQUEST, Faults.describe(e), e);
    }
    return run(
        deadline, id, new Runner.Request(Operation.Kind.ERASE, subject, Operation.Options.NONE));
  }

  /**
   * Takes one record out of every state, or of none.
   *
   * @param force go on although some state cannot be corrected, and have that rebuilt
   */
  public Cancelled cancel(String ref, boolean force, long deadline) {
    Ref parsed = Ref.parse(ref);
    return ingestor.operate(
        deadline,
        (session, outbox) -> {
          Map<String, Set<String>> changed = new HashMap<>();
          Cancelled cancelled =
              inTime(
                  () ->
                      session
                          .write(work -> new Cancel(session, work, force, changed).of(parsed))
                          .result());
          outbox.followUp(changed);
          return cancelled;
        });
  }

  /** A bearer key, and the token that nothing stores. */
  public record NewKey(BearerKey key, String token) {}

  public NewKey createKey(
      BearerKey.Scope scope, Optional<String> subject, String name, long deadline) {
    return ingestor.operate(
        deadline,
        (session, outbox) -> {
          String token = BearerKey.newToken(session.database().host()::random);
          BearerKey key = BearerKey.of(token, scope, subject, name, session.now());
          return new NewKey(
              inTime(() -> session.writeAsAnyBuild(work -> KeyChanges.add(work, key)).result()),
              token);
        });
  }

  /** Returns whether there was such a key. */
  public boolean revokeKey(String id, long deadline) {
    return ingestor.operate(
        deadline,
        (session, outbox) ->
            inTime(() -> session.writeAsAnyBuild(work -> KeyChanges.revoke(work, id)).result()));
  }

  /**
   * Does what no batch and no caller has: it moves watermarks, finishes operations, fills
   * incomplete states, closes, makes and delivers the entries of the outbox, and goes on with
   * compaction. A timer calls it.
   */
  public void sweep(long deadline) {
    ingestor.operate(
        deadline,
        (session, outbox) ->
            inTime(
                () -> {
                  new Sweep(session, outbox, backlog).run();
                  return session;
                }));
  }

  /**
   * Does the sweep's work on watermarks, for the records that had arrived by an epoch millisecond.
   * Returns whether all that is due has been given.
   */
  public boolean advanceWatermarks(long arrivedBy, long deadline) {
    return ingestor.operate(
        deadline,
        (session, outbox) -> {
          Watermarks watermarks = new Watermarks(session, outbox, backlog);
          watermarks.survey(arrivedBy);
          return watermarks.advance(session.plan().timing().steps());
        });
  }

  /** For how many seconds the oldest record of any sink has waited, if the topology has sinks. */
  public OptionalLong sinkDelay(long deadline) {
    return ingestor.operate(
        deadline,
        (session, outbox) ->
            session.plan().sinks().isEmpty()
                ? OptionalLong.empty()
                : session.database().read(SinkStatus::all).stream()
                    .mapToLong(sink -> sink.ageSeconds(session.now()))
                    .max());
  }

  /** By how many seconds the slowest watermark is behind, if the topology has any. */
  public OptionalLong watermarkDelay() {
    Database database = ingestor.database();
    return database.plan().timing().streams().isEmpty()
        ? OptionalLong.empty()
        : database.read(WatermarkStatus::in).stream().mapToLong(one -> one.delay() / 1000).max();
  }

  private Progress run(long deadline, OptionalLong id, Runner.Request request) {
    return ingestor.operate(
        deadline, (session, outbox) -> new Runner(session, outbox, backlog).run(request, id));
  }

  private static <T> T inTime(Supplier<T> work) {
    try {
      return work.get();
    } catch (RetryableException e) {
      throw new TineException(TineException.Kind.UNAVAILABLE, e.getMessage() + " Try again.", e);
    }
  }
}
