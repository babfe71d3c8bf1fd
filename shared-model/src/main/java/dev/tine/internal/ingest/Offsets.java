package dev.tine.internal.ingest;

import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.log.Snapshot;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.records.Position;
import dev.tine.internal.runs.Row;
import dev.tine.internal.state.Guarantee;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells which messages of a piece have been applied before, and notes that the others now are. */
final class Offsets {
  private final List<Message> messages;
  private final BitSet fresh = new BitSet();
  private final Map<String, Advance> advances = new LinkedHashMap<>();

  /** A position to be written, with the identity whose it is. */
  private record Advance(Position position, Identity identity) {}

  /**
   * Reads what covers the messages, so that the transaction rests on it.
   *
   * @param isFirst whether no earlier computation of the batch can have committed
   */
  Offsets(Piece piece, Transaction transaction, boolean isFirst) {
    this.messages = piece.messages();
    @Nullable String[] keyOf = keysOf(piece);
    Set<String> keys = new HashSet<>();
    Map<String, Row> stored = new HashMap<>();
    for (int i = 0; i < keyOf.length; i++) {
      String key = keyOf[i];
      if (key != null && isFirst && messages.get(i).identity().isMadeUp()) {
        transaction.getNew(key).ifPresent(row -> stored.put(key, row));
        break;
      } else if (key != null) {
        keys.add(key);
      }
    }
    Snapshot snapshot = transaction.snapshot();
    stored.putAll(
        snapshot.keeps(Rule.OFFSETS_ARE_READ) ? transaction.get(keys) : snapshot.get(keys));
    Map<String, Position> positions = new HashMap<>();
    stored.forEach((key, row) -> positions.put(key, messages.get(0).identity().positionIn(row)));
    for (int i = 0; i < keyOf.length; i++) {
      advance(i, keyOf[i], positions, stored);
    }
  }

  /** The indexes of the messages that were not covered. */
  BitSet fresh() {
    return fresh;
  }

  void store(Transaction transaction, long now) {
    advances.forEach(
        (key, advance) -> advance.identity().store(transaction, key, advance.position(), now));
  }

  private void advance(
      int index, @Nullable String key, Map<String, Position> positions, Map<String, Row> stored) {
    Message message = messages.get(index);
    Identity identity = message.identity();
    if (key == null) {
      fresh.set(index);
      return;
    }
    Position at = positions.get(key);
    boolean isNew =
        identity instanceof Identity.OfDeadLetter
            ? stored.containsKey(key) && !advances.containsKey(key)
            : at == null || !identity.isCoveredBy(at, message.arrived());
    if (isNew) {
      fresh.set(index);
      Position next = identity.position(Math.max(message.arrived(), at == null ? 0 : at.arrived()));
      positions.put(key, next);
      advances.put(key, new Advance(next, identity));
    }
  }

  /** By message, the key of what covers it; null on a non-transactional stream. */
  private static @Nullable String[] keysOf(Piece piece) {
    List<Message> messages = piece.messages();
    boolean forAll = piece.stream().kind() != Guarantee.NON_TRANSACTIONAL;
    @Nullable String[] keyOf = new String[messages.size()];
    for (int i = 0; i < keyOf.length; i++) {
      Identity identity = messages.get(i).identity();
      try {
        if (i > 0 && identity.sharesKeyWith(messages.get(i - 1).identity())) {
          keyOf[i] = keyOf[i - 1];
        } else if (forAll || identity.isAlwaysKept()) {
          keyOf[i] = identity.keyIn(piece.stream().storedName());
        }
      } catch (IllegalArgumentException e) {
        throw new TineException(TineException.Kind.BAD_REQUEST, Faults.describe(e), e);
      }
    }
    return keyOf;
  }
}
