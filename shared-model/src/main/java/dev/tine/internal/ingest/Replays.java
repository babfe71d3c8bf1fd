package dev.tine.internal.ingest;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.read.DeadLetter;
import dev.tine.internal.read.DeadLetters;
import dev.tine.internal.read.Lanes;
import dev.tine.internal.read.Ledger;
import dev.tine.internal.state.Layout;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.List;

/**
 * Resolves dead letters. Each has a receipt of its own, so it is replayed or discarded once however
 * often that is asked for or interrupted. An id that is not pending counts as a duplicate. {@link
 * Outcome#done} counts ids, in no order: if it falls short, ask again for all of them.
 */
public final class Replays {
  private enum Mode {
    REPLAY,
    REHEARSE,
    DISCARD
  }

  private final Ingestor ingestor;
  private final Ledger ledger;

  public Replays(Ingestor ingestor) {
    this.ingestor = ingestor;
    this.ledger = ingestor.ledger;
  }

  /** Applies them. One that fails again is resolved too, and a new dead letter takes its place. */
  public Outcome replay(List<String> ids, long deadline) {
    return resolve(ids, Mode.REPLAY, deadline);
  }

  /** Tells what {@link #replay} would do, and changes no state or dead letter. */
  public Outcome rehearse(List<String> ids, long deadline) {
    return resolve(ids, Mode.REHEARSE, deadline);
  }

  /** Gives them up for good. Those that were pending are counted as applied. */
  public Outcome discard(List<String> ids, long deadline) {
    return resolve(ids, Mode.DISCARD, deadline);
  }

  private Outcome resolve(List<String> ids, Mode mode, long deadline) {
    if (ids.size() > Limits.DEAD_LETTERS_PER_REQUEST) {
      throw new TineException(
          Kind.TOO_LARGE,
          "A request may name at most " + Limits.DEAD_LETTERS_PER_REQUEST + " dead letters.");
    }
    DeadLetters letters = new DeadLetters(ledger, ledger.read(Lanes.none(ledger.plan().layout())));
    List<DeadLetter> pending = letters.pending(ids);
    Outcome total = Outcome.ofDuplicates(ids.size() - pending.size());
    for (List<DeadLetter> group : groups(pending)) {
      if (total.stopped() == null) {
        total = total.plus(resolve(letters, group, mode, deadline));
      }
    }
    return total;
  }

  private Outcome resolve(DeadLetters letters, List<DeadLetter> group, Mode mode, long deadline) {
    Plan plan = ledger.plan();
    // Discarding runs no step, so it works even if the letter's stream has left the topology.
    StreamSpec<?> stream =
        plan.stream(mode == Mode.DISCARD ? plan.streamNames().get(0) : group.get(0).stream());
    List<Message> messages = new ArrayList<>();
    List<DeadLetter> taken = new ArrayList<>();
    for (DeadLetter letter : group) {
      Bytes data = mode == Mode.DISCARD ? Bytes.EMPTY : letters.data(letter);
      if (data != null) {
        Origin origin = new Origin(Origin.Kind.REPLAY, letter.stream(), letter.id());
        messages.add(new Message(origin, "", 0, letter.arrived(), data, formOf(letter, mode)));
        taken.add(letter);
      }
    }
    Outcome outcome =
        ingestor.apply(stream, messages, FailureLimit.NONE, mode == Mode.REHEARSE, deadline);
    if (mode != Mode.REHEARSE) {
      delete(taken.subList(0, outcome.done()));
    }
    return outcome
        .plus(Outcome.ofDuplicates(group.size() - taken.size()))
        .plus(Outcome.ofApplied(mode == Mode.DISCARD ? outcome.done() : 0));
  }

  private void delete(List<DeadLetter> resolved) {
    Layout layout = ledger.plan().layout();
    try {
      ledger.store().delete(resolved.stream().flatMap(one -> one.keys(layout).stream()).toList());
    } catch (StoreException e) {
      // The receipts say that they are resolved; cells that stay only take up room.
    }
  }

  private static Message.Form formOf(DeadLetter letter, Mode mode) {
    if (mode == Mode.DISCARD) {
      return Message.Form.SKIPPED;
    }
    return letter.opened() ? Message.Form.OPENED : Message.Form.SENT;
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
