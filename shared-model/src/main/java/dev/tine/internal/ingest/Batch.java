package dev.tine.internal.ingest;

import dev.tine.RetryableException;
import dev.tine.internal.commit.Answer;
import dev.tine.internal.commit.Session;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.layout.Layouts;
import dev.tine.internal.plan.StreamSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Commits the messages of one invocation in order, a {@link Piece} to a txid. Most batches are one
 * piece.
 */
final class Batch {
  static final String RETRY_ASKED = "A step asked for a retry: ";

  /** After so many pieces in a row have committed, the next may be twice as large. */
  private static final int COMMITS_BEFORE_GROWTH = 4;

  private final Session session;
  private final Layouts layouts;
  private final StreamSpec<?> stream;
  private final List<Message> messages;
  private final Gate gate;
  private final List<Outcome.Commit> commits = new ArrayList<>();
  private Tally tally = Tally.NONE;

  /** The most messages in a piece, as far as pieces that were too large or too slow have shown. */
  private long ceiling = Integer.MAX_VALUE;

  /** The most messages in the next piece alone. */
  private int nextAtMost = Integer.MAX_VALUE;

  private int commitsAtCeiling;
  private int fileStateFill;

  Batch(Session session, Layouts layouts, StreamSpec<?> stream, List<Message> messages, Gate gate) {
    this.session = session;
    this.layouts = layouts;
    this.stream = stream;
    this.messages = messages;
    this.gate = gate;
  }

  Outcome commit() {
    return run(session::commit);
  }

  /** Tells what {@link #commit} would do, and writes nothing. */
  Outcome rehearse() {
    return run(session::rehearse);
  }

  private Outcome run(Function<PieceTransaction, Answer<PieceTransaction.Result>> protocol) {
    while (tally.messages() < messages.size()) {
      int from = tally.messages();
      int to = (int) Math.min(messages.size(), from + Math.min(ceiling, nextAtMost));
      Piece piece =
          Piece.open(
              stream,
              session.ledger().addresses(),
              messages.subList(from, to),
              session.mostWrites(),
              session.now());
      PieceTransaction transaction =
          new PieceTransaction(
              session,
              layouts,
              piece,
              gate,
              tally,
              messages.size() - from - piece.messages().size());
      try {
        Answer<PieceTransaction.Result> answer = protocol.apply(transaction);
        if (answer instanceof Answer.Retry<?> retry) {
          return outcome(retry.reason());
        }
        take(answer, piece, transaction);
      } catch (Cut cut) {
        cut(cut);
      } catch (RetryableException e) {
        return outcome(RETRY_ASKED + Faults.describe(e));
      }
    }
    return outcome(null);
  }

  private void take(
      Answer<PieceTransaction.Result> answer, Piece piece, PieceTransaction transaction) {
    if (answer instanceof Answer.Split<PieceTransaction.Result> split) {
      nextAtMost =
          Math.min(piece.messages().size() - 1, split.result().messagesWithin(split.writes()));
    } else if (answer instanceof Answer.Committed<PieceTransaction.Result> committed) {
      Tally more = committed.result().tally();
      commits.add(
          new Outcome.Commit(
              committed.lane(),
              committed.txid(),
              committed.attempt(),
              more.applied(),
              more.deadLetters(),
              committed.millis(),
              committed.result().firstDeadLetters()));
      advance(committed.result());
    } else if (answer instanceof Answer.Rehearsed<PieceTransaction.Result> rehearsed) {
      advance(rehearsed.result());
    } else {
      tally = tally.plus(Tally.ofDuplicates(piece.messages().size(), piece.records().size()));
      nextAtMost = Integer.MAX_VALUE;
      skipCovered(transaction.receipts());
    }
  }

  private void advance(PieceTransaction.Result result) {
    tally = tally.plus(result.tally());
    fileStateFill = Math.max(fileStateFill, result.fileStateFill());
    nextAtMost = Integer.MAX_VALUE;
    if (result.wasOversized()) {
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
   * A resumed request or shard has one receipt for many pieces. Their event ids need not be read.
   */
  private void skipCovered(Receipts receipts) {
    int from = tally.messages();
    int end = from;
    while (end < messages.size() && receipts.isKnownToCover(messages.get(end))) {
      end++;
    }
    while (tally.messages() < end) {
      Piece piece =
          Piece.open(
              stream,
              session.ledger().addresses(),
              messages.subList(tally.messages(), end),
              Long.MAX_VALUE,
              session.now());
      tally = tally.plus(Tally.ofDuplicates(piece.messages().size(), piece.records().size()));
    }
  }

  private Outcome outcome(@Nullable String stopped) {
    return new Outcome(
        tally.messages(),
        tally.applied(),
        tally.duplicates(),
        tally.deadLetters(),
        tally.failures(),
        List.copyOf(commits),
        session.recoveries(),
        session.laneWaits(),
        fileStateFill,
        stopped);
  }
}
