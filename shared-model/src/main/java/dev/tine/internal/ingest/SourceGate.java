package dev.tine.internal.ingest;

import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.log.Snapshot;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.plan.FailureLimit;
import dev.tine.internal.records.Hold;
import dev.tine.internal.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * The gate of a shard or a queue. A refused batch comes again and again, and holds up the records
 * behind it. That is right for a bad deploy and wrong for a bad producer, so by default only a
 * build with no proof of {@link Health} holds a source, and only for {@link #HOLD}. An explicit
 * failure limit holds it until someone acts. Whatever holds the source, a {@link Hold} says so.
 */
final class SourceGate implements Gate {
  /** Long enough to roll a deploy back, and far less than any source's retention. */
  static final Duration HOLD = Duration.ofHours(1);

  /** A note on a source that has gone away is deleted after this long. */
  private static final Duration NOTE_LIFE = Duration.ofDays(15);

  private static final int CAUSE_LENGTH = 1_000;

  private final Session session;
  private final Identity.Feed feed;
  private final Health health;
  private final Optional<FailureLimit> explicit;
  private final String key;
  private Optional<Snapshot> snapshot = Optional.empty();
  private Optional<Hold> hold = Optional.empty();
  private OptionalLong releaseAt = OptionalLong.empty();

  SourceGate(Session session, Identity.Feed feed, Health health, Optional<FailureLimit> explicit) {
    this.session = session;
    this.feed = feed;
    this.health = health;
    this.explicit = explicit;
    this.key = Own.feed(Own.HOLDS, feed.source(), feed.shard());
  }

  /**
   * Only the records that have been run count towards the share. If later ones did, a bad deploy
   * would turn half of each delivery into dead letters before it was stopped.
   */
  @Override
  public void require(Failures failures, Supplier<String> firstCause) {
    if (!explicit.orElse(FailureLimit.DEFAULT).isPassed(failures.failed(), failures.judged())) {
      return;
    }
    String consequence = "";
    if (explicit.isEmpty()) {
      if (isOverForThisBuild() || health.isProven(snapshot.orElseThrow())) {
        return;
      }
      long until =
          hold.map(Hold::releaseAt)
              .filter(at -> at > session.now())
              .orElse(session.now() + HOLD.toMillis());
      releaseAt = OptionalLong.of(until);
      consequence =
          "This build has committed no healthy batch of the stream, so the source is held until "
              + Instant.ofEpochMilli(until)
              + ". ";
    }
    throw Gate.refusal(failures.failed(), failures.judged(), consequence, firstCause.get());
  }

  @Override
  public void see(Work work) {
    snapshot = Optional.of(work.transaction().snapshot());
    read(snapshot.get());
  }

  @Override
  public void add(Transaction transaction, Tally tally) {
    health.add(transaction, tally, session.now());
    if (hold.isPresent() && !mustKeepTime(hold.get(), tally)) {
      transaction.delete(key);
    }
  }

  @Override
  public void committed(Tally tally) {
    health.committed(tally);
  }

  @Override
  public Outcome guard(Supplier<Outcome> batch) {
    Outcome outcome;
    try {
      outcome = batch.get();
    } catch (TineException e) {
      note(String.valueOf(e.getMessage()));
      throw e;
    }
    String stopped = outcome.stopped();
    if (outcome.done() == 0 && stopped != null && stopped.startsWith(Batch.RETRY_ASKED)) {
      note(stopped);
    }
    return outcome;
  }

  private void read(Snapshot from) {
    hold = from.get(key).map(Hold::in).filter(stored -> stored.expires() > session.now() / 1000);
  }

  private boolean isOverForThisBuild() {
    return hold.filter(
            held ->
                held.releaseAt() != 0
                    && held.releaseAt() <= session.now()
                    && held.build().equals(health.build()))
        .isPresent();
  }

  /**
   * Whether a timed hold stays although a piece has gone through. Once it is over it must, or each
   * bad batch would be held for another hour. A queue's must too, as its other messages are still
   * held.
   */
  private boolean mustKeepTime(Hold held, Tally tally) {
    return held.timed() && !Health.isHealthy(tally) && (isOverForThisBuild() || !feed.isShard());
  }

  private void note(String fullCause) {
    int length = Math.min(CAUSE_LENGTH, fullCause.codePointCount(0, fullCause.length()));
    String cause = fullCause.substring(0, fullCause.offsetByCodePoints(0, length));
    try {
      session.writeInSpiteOfDeadline(transaction -> note(transaction, cause));
      session.maintain();
    } catch (StoreException | TineException e) {
      // The source's next delivery tries again.
    }
  }

  private boolean note(Transaction transaction, String cause) {
    read(transaction.snapshot());
    long now = session.now();
    boolean timed = releaseAt.isPresent();
    if (hold.filter(
            old ->
                old.cause().equals(cause)
                    && old.build().equals(timed ? health.build() : old.build())
                    && old.expires() > now / 1000 + NOTE_LIFE.toSeconds() / 2)
        .isPresent()) {
      return false;
    }
    new Hold(
            health.stream(),
            cause,
            hold.filter(held -> !held.isOver(now)).map(Hold::since).orElse(now),
            timed,
            releaseAt.orElse(hold.map(Hold::releaseAt).orElse(0L)),
            timed ? health.build() : hold.map(Hold::build).orElse(""),
            now / 1000 + NOTE_LIFE.toSeconds())
        .store(transaction, key);
    return true;
  }
}
