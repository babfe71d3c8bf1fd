package dev.tine.internal.ingest;

import dev.tine.RetryableException;
import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.log.Written;
import dev.tine.internal.outbox.Outbox;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.records.DeadLetter;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Commits the messages of one invocation in order, a {@link Piece} to a txid. Most are one piece.
 */
final class Batch {
  static final String RETRY_ASKED = "A step asked for a retry: ";

  /** After so many pieces in a row have committed, the next may be twice as large. */
  private static final int COMMITS_BEFORE_GROWTH = 4;

  static final int PARTS_AFTER_NO_MEMORY = 16;
  static final String NO_MEMORY = DeadLetter.POISON + "it exhausts the memory.";

  private final Session session;
  private final Outbox outbox;
  private final StreamSpec<?> stream;
  private final List<Message> messages;
  private final Gate gate;
  private final Attempts attempts;
  private final List<Outcome.Commit> commits = new ArrayList<>();
  private Tally tally = Tally.NONE;

  /** The most messages in a piece, as far as pieces that were too large or too slow have shown. */
  private long ceiling = Integer.MAX_VALUE;

  /** The most messages in the next piece alone. */
  private int nextAtMost = Integer.MAX_VALUE;

  private int commitsAtCeiling;

  /** Whether the next message has exhausted the memory by itself. */
  private boolean exhausted;

  /** Whether changes of it have been worked out, and so may have committed unseen. */
  private boolean tried;

  Batch(
      Session session,
      Outbox outbox,
      StreamSpec<?> stream,
      List<Message> messages,
      Gate gate,
      Attempts attempts) {
    this.session = session;
    this.outbox = outbox;
    this.stream = stream;
    this.messages = messages;
    this.gate = gate;
    this.attempts = attempts;
  }

  Outcome commit() {
    return run(false);
  }

  /** Tells what {@link #commit} would do, and applies nothing. */
  Outcome rehearse() {
    return run(true);
  }

  private Outcome run(boolean rehearsal) {
    String stopped = null;
    try {
      while (tally.messages() < messages.size()) {
        next(rehearsal);
      }
    } catch (RetryableException e) {
      stopped = RETRY_ASKED + Faults.describe(e);
    } catch (StoreException e) {
      stopped = e.getMessage();
    } catch (TineException e) {
      if (e.kind() != TineException.Kind.UNAVAILABLE) {
        attempts.withdraw();
        throw e;
      }
      stopped = e.getMessage();
    }
    attempts.withdraw();
    return new Outcome(
        tally.messages(),
        tally.applied(),
        tally.duplicates(),
        tally.dropped(),
        tally.deadLetters(),
        tally.failures(),
        List.copyOf(commits),
        session.retries(),
        session.troubles(),
        stopped);
  }

  private void next(boolean rehearsal) {
    int from = tally.messages();
    long began = session.now();
    int most =
        exhausted ? 1 : (int) Math.min(messages.size() - from, Math.min(ceiling, nextAtMost));
    Attempts.Turn turn = attempts.begin(messages.subList(from, from + most));
    Optional<String> condemned = exhausted ? Optional.of(NO_MEMORY) : turn.condemned();
    Written<Computation.Result> written;
    try {
      Piece piece = Piece.open(stream, turn.messages(), condemned, session.now());
      Context context =
          new Context(session, gate, tally, messages.size() - from - piece.messages().size());
      written =
          session.write(
              work -> {
                boolean first =
                    work.keeps(Rule.RETRY_READS_OWN_ID) ? !tried : tally.messages() == 0;
                Computation computation = new Computation(context, piece, work, first);
                if (rehearsal) {
                  return computation.rehearse();
                }
                attempts.settle(work, piece.messages());
                Computation.Result result = computation.apply();
                tried = true;
                return result;
              });
    } catch (Cut cut) {
      cut(cut);
      return;
    } catch (OutOfMemoryError e) {
      // What the piece has allocated is free again by now.
      if (condemned.isPresent()) {
        throw e;
      }
      exhausted = turn.messages().size() == 1;
      cut(Cut.into(PARTS_AFTER_NO_MEMORY, turn.messages().size()));
      return;
    }
    attempts.settled();
    advance(written, began, condemned.isPresent());
    outbox.followUp(written.result().changed());
    outbox.sinks().followUp(written.result().sinks());
    // A batch may have come again because a result that it lets go kills the function.
    if (written.result().isFresh()) {
      Giving.afterBatch(session, outbox, stream);
    }
    session.maintain();
  }

  private void advance(Written<Computation.Result> written, long began, boolean condemned) {
    Computation.Result result = written.result();
    Tally more = result.tally();
    gate.committed(more);
    if (written.txid().isPresent() && result.isFresh()) {
      commits.add(
          new Outcome.Commit(
              written.txid().getAsLong(),
              more.applied(),
              more.deadLetters(),
              session.now() - began,
              result.firstLetters()));
    }
    tally = tally.plus(more);
    nextAtMost = Integer.MAX_VALUE;
    exhausted = false;
    if (result.wasOversized() || condemned) {
      // The message that made the pieces shrink has been found, and is a dead letter now.
      ceiling = Integer.MAX_VALUE;
    } else if (++commitsAtCeiling % COMMITS_BEFORE_GROWTH == 0) {
      ceiling = Math.min(Integer.MAX_VALUE, 2 * ceiling);
    }
  }

  private void cut(Cut cut) {
    if (cut.isExact()) {
      nextAtMost = cut.messages();
    } else {
      ceiling = cut.messages();
      commitsAtCeiling = 0;
    }
  }

  /**
   * A piece's place in its batch.
   *
   * @param before what became of the earlier pieces
   * @param messagesAfter how many of the batch's messages come after it
   */
  record Context(Session session, Gate gate, Tally before, int messagesAfter) {}
}
