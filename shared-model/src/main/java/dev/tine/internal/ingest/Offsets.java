package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.log.Snapshot;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.records.Position;
import dev.tine.internal.records.Watermark;
import dev.tine.internal.runs.Row;
import dev.tine.internal.state.Guarantee;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells which messages of a piece have been applied before, and notes that the others now are. */
final class Offsets {
  private final BitSet fresh = new BitSet();
  private final Map<String, Mark> marks = new LinkedHashMap<>();
  private final Piece piece;

  /** What one key covers, as the messages go by. */
  private static final class Mark {
    /** After a move, it is worked out only when it is needed. */
    @Nullable Position position;

    long arrived;

    /** The last message that has moved it, if any has. */
    @Nullable Identity movedBy;

    /** Takes the place of both, for a partition of a topic. */
    @Nullable Partition partition;

    /** Moves it past a message, and returns false if it has covered that already. */
    boolean advance(Message message) {
      if (partition != null) {
        return partition.advance(message);
      }
      Identity identity = message.identity();
      boolean isNew =
          identity instanceof Identity.OfDeadLetter
              ? position != null && movedBy == null
              : (movedBy != null && identity.follows(movedBy))
                  || position() == null
                  || !identity.isCoveredBy(requireNonNull(position), message.arrived());
      if (isNew) {
        arrived = Math.max(message.arrived(), position == null ? arrived : position.arrived());
        position = null;
        movedBy = identity;
      }
      return isNew;
    }

    @Nullable Position position() {
      if (position == null && movedBy != null) {
        position = movedBy.position(arrived);
      }
      return position;
    }
  }

  /**
   * Reads what covers the messages, so that the transaction rests on it.
   *
   * @param isFirst whether no earlier computation of the batch can have committed
   */
  Offsets(Piece piece, Transaction transaction, boolean isFirst) {
    List<Message> messages = piece.messages();
    @Nullable Mark[] markOf = marksOf(piece);
    Map<String, Row> stored = new HashMap<>();
    Snapshot snapshot = transaction.snapshot();
    if (isFirst && messages.get(0).identity().isMadeUp()) {
      marks.keySet().forEach(key -> transaction.getNew(key).ifPresent(row -> stored.put(key, row)));
    } else if (snapshot.keeps(Rule.OFFSETS_ARE_READ)) {
      stored.putAll(transaction.get(marks.keySet()));
    } else {
      stored.putAll(snapshot.get(marks.keySet()));
    }
    stored.forEach(
        (key, row) ->
            requireNonNull(marks.get(key)).position = messages.get(0).identity().positionIn(row));
    if (messages.get(0).identity() instanceof Identity.InTopic) {
      marks.forEach((key, mark) -> mark.partition = new Partition(stored.get(key), transaction));
      this.piece = followTopic(piece, markOf, snapshot);
      if (marks.values().stream().anyMatch(mark -> requireNonNull(mark.partition).hasBegun())) {
        Partition.claimTopic(
            (Identity.InTopic) messages.get(0).identity(),
            piece.stream().storedName(),
            transaction);
      }
      return;
    }
    this.piece = piece;
    for (int i = 0; i < markOf.length; i++) {
      Mark mark = markOf[i];
      fresh.set(i, mark == null || mark.advance(messages.get(i)));
    }
  }

  /**
   * A producer may backdate a record. But it has reached the broker after those before it in its
   * partition, and after the time up to which the stream's watermark has found all to be applied.
   */
  private Piece followTopic(Piece opened, @Nullable Mark[] markOf, Snapshot snapshot) {
    long applied =
        opened.stream().watermark().isPresent() && snapshot.keeps(Rule.ARRIVAL_FOLLOWS_WATERMARK)
            ? Watermark.of(snapshot, opened.stream()).applied()
            : Long.MIN_VALUE;
    boolean rise = snapshot.keeps(Rule.PARTITION_ARRIVALS_RISE);
    List<Message> messages = new ArrayList<>(opened.messages());
    for (int i = 0; i < markOf.length; i++) {
      Mark mark = markOf[i];
      Message message = messages.get(i);
      fresh.set(i, mark == null || mark.advance(message));
      long earliest = message.identity().isDatedBySender() ? applied + 1 : Long.MIN_VALUE;
      if (mark != null && rise) {
        earliest = Math.max(earliest, requireNonNull(mark.partition).arrived());
      }
      if (earliest > message.arrived()) {
        messages.set(i, message.arrivedAt(earliest));
      }
    }
    return new Piece(opened.stream(), messages, opened.records(), opened.condemned());
  }

  /** The piece, with what its offsets tell of when its messages arrived. */
  Piece piece() {
    return piece;
  }

  /** The indexes of the messages that were not covered. */
  BitSet fresh() {
    return fresh;
  }

  void store(Transaction transaction, long now) {
    marks.forEach(
        (key, mark) -> {
          if (mark.partition != null) {
            mark.partition.store(key);
          } else if (mark.movedBy != null) {
            mark.movedBy.store(transaction, key, requireNonNull(mark.position()), now);
          }
        });
  }

  /** By message, what covers it; null on a non-transactional stream. */
  private @Nullable Mark[] marksOf(Piece piece) {
    List<Message> messages = piece.messages();
    boolean forAll = piece.stream().kind() != Guarantee.NON_TRANSACTIONAL;
    @Nullable Mark[] markOf = new Mark[messages.size()];
    for (int i = 0; i < markOf.length; i++) {
      Identity identity = messages.get(i).identity();
      try {
        if (i > 0 && identity.sharesKeyWith(messages.get(i - 1).identity())) {
          markOf[i] = markOf[i - 1];
        } else if (forAll || identity.isAlwaysKept()) {
          markOf[i] =
              marks.computeIfAbsent(identity.keyIn(piece.stream().storedName()), key -> new Mark());
        }
      } catch (IllegalArgumentException e) {
        throw new TineException(TineException.Kind.BAD_REQUEST, Faults.describe(e), e);
      }
    }
    return markOf;
  }
}
