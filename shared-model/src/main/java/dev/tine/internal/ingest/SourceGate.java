package dev.tine.internal.ingest;

import dev.tine.internal.TineException;
import dev.tine.internal.commit.Session;
import dev.tine.internal.plan.FailureLimit;
import dev.tine.internal.store.Head;
import dev.tine.internal.store.Hold;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store.Put;
import dev.tine.internal.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The gate of a shard or a queue. A refused batch comes again and again, and holds up the records
 * behind it. That is right for a bad deploy and wrong for a bad producer, so by default only a
 * build with no proof of {@link Health} holds a source, and only for {@link #HOLD}. An explicit
 * failure limit holds it until someone acts.
 *
 * <p>Whatever holds the source, a {@link Hold} says so for the status. It is written outside any
 * txid, because it must also be written when no txid can be.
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
  private final ItemKey key;
  private Optional<Hold> hold = Optional.empty();
  private OptionalLong releaseAt = OptionalLong.empty();

  SourceGate(Session session, Identity.Feed feed, Health health, Optional<FailureLimit> explicit) {
    this.session = session;
    this.feed = feed;
    this.health = health;
    this.explicit = explicit;
    this.key = session.ledger().addresses().hold(feed.source(), feed.shard());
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
      if (health.isProven(session.heads()) || isOverForThisBuild()) {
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
  public List<ItemKey> reads() {
    return List.of(key);
  }

  @Override
  public void see(Map<ItemKey, Item> items) {
    // The store may keep an item for days after it has expired.
    hold =
        Optional.ofNullable((Hold) items.get(key))
            .filter(stored -> stored.expires() > session.now() / 1000);
  }

  @Override
  public UnaryOperator<Head.Notes> notes(Tally tally) {
    return health.notes(tally);
  }

  @Override
  public Outcome guard(Supplier<Outcome> batch) {
    Outcome outcome;
    try {
      outcome = batch.get();
    } catch (TineException e) {
      advise(() -> note(String.valueOf(e.getMessage())));
      throw e;
    }
    String stopped = outcome.stopped();
    if (outcome.done() == 0 && stopped != null && stopped.startsWith(Batch.RETRY_ASKED)) {
      advise(() -> note(stopped));
    } else if (outcome.done() > 0 && hold.isPresent() && !mustKeepTime(hold.get(), outcome)) {
      advise(() -> session.ledger().store().delete(List.of(key)));
    }
    return outcome;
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
   * Whether a timed hold stays although a batch has gone through. Once it is over it must, or each
   * bad batch would be held for another hour. A queue's must too, as its other messages are still
   * held.
   */
  private boolean mustKeepTime(Hold held, Outcome outcome) {
    return held.timed()
        && !Health.isHealthy(outcome.applied(), outcome.failures())
        && (isOverForThisBuild() || !feed.isShard());
  }

  private void note(String fullCause) {
    Map<ItemKey, Item> stored = session.ledger().store().get(reads());
    see(stored);
    long now = session.now();
    String cause =
        fullCause.substring(
            0,
            fullCause.offsetByCodePoints(
                0, Math.min(CAUSE_LENGTH, fullCause.codePointCount(0, fullCause.length()))));
    boolean timed = releaseAt.isPresent();
    if (hold.filter(
            old ->
                old.cause().equals(cause)
                    && old.build().equals(timed ? health.build() : old.build())
                    && old.expires() > now / 1000 + NOTE_LIFE.toSeconds() / 2)
        .isPresent()) {
      return;
    }
    Item old = stored.get(key);
    Hold next =
        new Hold(
            key,
            old == null ? 1 : old.version() + 1,
            health.stream(),
            cause,
            hold.filter(held -> !held.isOver(now)).map(Hold::since).orElse(now),
            timed,
            releaseAt.orElse(hold.map(Hold::releaseAt).orElse(0L)),
            timed ? health.build() : hold.map(Hold::build).orElse(""),
            now / 1000 + NOTE_LIFE.toSeconds());
    session.ledger().store().put(List.of(Put.replacing(old, next)));
  }

  private static void advise(Runnable write) {
    try {
      write.run();
    } catch (StoreException e) {
      // The source's next delivery tries again.
    }
  }
}
