package dev.tine.internal.ingest;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.commit.Answer;
import dev.tine.internal.commit.Session;
import dev.tine.internal.layout.Layouts;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.read.DeadLetter;
import dev.tine.internal.read.DeadLetters;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Resolves dead letters. Each has a receipt of its own, so it is replayed or discarded once,
 * however often that is asked for or interrupted. An id that is not pending counts as a duplicate.
 * {@link Outcome#done} counts ids, in no order: if it falls short, ask again for all of them.
 */
public final class Replays {
  private final Ingestor ingestor;

  public Replays(Ingestor ingestor) {
    this.ingestor = ingestor;
  }

  /** Applies them. One that fails again is resolved too, and a new dead letter takes its place. */
  public Outcome replay(List<String> ids, long deadline) {
    return apply(ids, false, deadline);
  }

  /** Tells what {@link #replay} would do, and changes no state or dead letter. */
  public Outcome rehearse(List<String> ids, long deadline) {
    return apply(ids, true, deadline);
  }

  /**
   * Gives them up for good, even if their stream has left the topology. Those that were pending are
   * counted as applied.
   */
  public Outcome discard(List<String> ids, long deadline) {
    requireFew(ids);
    return ingestor.inSession(
        deadline,
        (session, layouts) -> {
          List<DeadLetter> pending = letters(session).pending(ids);
          Answer<Integer> answer = session.commit(new Discard(session, pending, lane -> {}));
          if (answer instanceof Answer.Retry<?> retry) {
            return Outcome.ofDuplicates(ids.size() - pending.size())
                .plus(ended(session, List.of(), retry.reason()));
          }
          delete(session, pending);
          if (answer instanceof Answer.Committed<Integer> committed) {
            Outcome.Commit commit =
                new Outcome.Commit(
                    committed.lane(),
                    committed.txid(),
                    committed.attempt(),
                    0,
                    0,
                    committed.millis(),
                    List.of());
            return Outcome.ofDuplicates(ids.size() - committed.result())
                .plus(Outcome.ofApplied(committed.result()))
                .plus(ended(session, List.of(commit), null));
          }
          return Outcome.ofDuplicates(ids.size()).plus(ended(session, List.of(), null));
        });
  }

  private Outcome apply(List<String> ids, boolean rehearsal, long deadline) {
    requireFew(ids);
    DeadLetters letters = ingestor.inSession(deadline, (session, layouts) -> letters(session));
    List<DeadLetter> pending = letters.pending(ids);
    Outcome total = Outcome.ofDuplicates(ids.size() - pending.size());
    for (List<DeadLetter> group : groups(pending)) {
      if (total.stopped() == null) {
        total =
            total.plus(
                ingestor.inSession(
                    deadline,
                    (session, layouts) ->
                        ingestor.followUp(
                            session, apply(session, layouts, letters, group, rehearsal))));
      }
    }
    return total;
  }

  private static Outcome apply(
      Session session,
      Layouts layouts,
      DeadLetters letters,
      List<DeadLetter> group,
      boolean rehearsal) {
    StreamSpec<?> stream = session.ledger().plan().stream(group.get(0).stream());
    List<Message> messages = new ArrayList<>();
    List<DeadLetter> taken = new ArrayList<>();
    for (DeadLetter letter : group) {
      Bytes data = letters.data(letter);
      if (data != null) {
        messages.add(
            new Message(
                new Identity.OfDeadLetter(letter.id()),
                letter.arrived(),
                data,
                letter.opened() ? Message.Form.OPENED : Message.Form.SENT));
        taken.add(letter);
      }
    }
    Batch batch = new Batch(session, layouts, stream, messages, Gate.OPEN);
    Outcome outcome = rehearsal ? batch.rehearse() : batch.commit();
    if (!rehearsal) {
      delete(session, taken.subList(0, outcome.done()));
    }
    return outcome.plus(Outcome.ofDuplicates(group.size() - taken.size()));
  }

  private static DeadLetters letters(Session session) {
    return new DeadLetters(session.ledger(), session.ledger().read());
  }

  private static Outcome ended(
      Session session, List<Outcome.Commit> commits, @Nullable String stopped) {
    return new Outcome(
        0, 0, 0, 0, 0, commits, session.recoveries(), session.laneWaits(), 0, stopped);
  }

  private static void requireFew(List<String> ids) {
    if (ids.size() > Limits.DEAD_LETTERS_PER_REQUEST) {
      throw new TineException(
          Kind.TOO_LARGE,
          "A request may name at most " + Limits.DEAD_LETTERS_PER_REQUEST + " dead letters.");
    }
  }

  private static void delete(Session session, List<DeadLetter> resolved) {
    Addresses addresses = session.ledger().addresses();
    try {
      session
          .ledger()
          .store()
          .delete(resolved.stream().flatMap(one -> one.keys(addresses).stream()).toList());
    } catch (StoreException e) {
      // The receipts say that they are resolved. Cells that stay only take up room.
    }
  }

  /** Runs of letters that share a stream and fit in memory together. */
  private static List<List<DeadLetter>> groups(List<DeadLetter> letters) {
    List<List<DeadLetter>> groups = new ArrayList<>();
    String stream = "";
    long bytes = 0;
    for (DeadLetter letter : letters) {
      if (!letter.stream().equals(stream) || bytes > Limits.UNZIPPED_BYTES) {
        groups.add(new ArrayList<>());
        stream = letter.stream();
        bytes = 0;
      }
      groups.get(groups.size() - 1).add(letter);
      bytes += letter.size();
    }
    return groups;
  }
}
