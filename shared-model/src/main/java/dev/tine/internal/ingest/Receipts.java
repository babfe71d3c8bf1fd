package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.commit.ReceiptChange;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Receipt.Position;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The receipts of some messages and of their event ids: what they cover, and what they must become.
 */
final class Receipts {
  /** A receipt also refuses a failed attempt's late write, so it must outlive any such write. */
  private static final Duration SHORTEST_LIFE = Duration.ofDays(1);

  private final List<Message> messages;
  private final Duration eventLife;

  /** By message, the key of its receipt; null if it gets none. */
  private final @Nullable ItemKey[] keyOf;

  private final Map<ItemKey, Receipt> stored = new LinkedHashMap<>();
  private final Map<ItemKey, Optional<Duration>> shared = new LinkedHashMap<>();
  private final Map<ItemKey, Advance> advances = new LinkedHashMap<>();

  /** A position to be written, with how long its receipt must then stay. */
  private record Advance(Position position, Optional<Duration> life) {}

  /**
   * Takes messages with no event ids.
   *
   * @param forAll whether every message gets a receipt, which is not so on a non-transactional
   *     stream
   */
  Receipts(List<Message> messages, boolean forAll, Duration eventLife, Addresses addresses) {
    this.messages = messages;
    this.eventLife = eventLife;
    this.keyOf = new ItemKey[messages.size()];
    for (int i = 0; i < keyOf.length; i++) {
      Identity identity = messages.get(i).identity();
      if (i > 0 && identity.sharesReceiptWith(messages.get(i - 1).identity())) {
        keyOf[i] = keyOf[i - 1];
      } else if (forAll || identity.isAlwaysKept()) {
        ItemKey key = keyOf(identity, addresses);
        keyOf[i] = key;
        stored.put(key, Receipt.absent(key));
        if (identity.mayBeShared()) {
          shared.put(key, identity.life());
        }
      }
    }
  }

  static Receipts of(Piece piece, Addresses addresses) {
    StreamSpec<?> stream = piece.stream();
    Receipts receipts =
        new Receipts(
            piece.messages(),
            stream.kind() != Guarantee.NON_TRANSACTIONAL,
            stream.horizon(),
            addresses);
    for (InputRecord record : piece.records()) {
      InputRecord.Event event = record.event();
      if (event != null) {
        receipts.stored.put(event.receipt(), Receipt.absent(event.receipt()));
        receipts.shared.put(event.receipt(), Optional.of(stream.horizon()));
      }
    }
    return receipts;
  }

  List<ItemKey> keys() {
    return List.copyOf(stored.keySet());
  }

  /**
   * The receipts that other batches may want too, each with the epoch second at which it would
   * expire.
   */
  Map<ItemKey, Long> shared(long now) {
    Map<ItemKey, Long> expiries = new LinkedHashMap<>();
    shared.forEach((key, life) -> expiries.put(key, expiry(life, now)));
    return expiries;
  }

  /**
   * Starts again from the stored receipts, which must all be committed. Moves each past its
   * messages, and returns the indexes of the messages that were not covered.
   */
  BitSet advance(Map<ItemKey, Item> found) {
    stored.replaceAll(
        (key, old) -> found.get(key) instanceof Receipt receipt ? receipt : Receipt.absent(key));
    advances.clear();
    BitSet fresh = new BitSet();
    for (int i = 0; i < keyOf.length; i++) {
      Message message = messages.get(i);
      ItemKey key = keyOf[i];
      if (key == null) {
        fresh.set(i);
        continue;
      }
      Advance pending = advances.get(key);
      Position at = pending == null ? receipt(key).position() : pending.position();
      if (at == null || !message.identity().isCoveredBy(at, message.arrived())) {
        fresh.set(i);
        long arrived = Math.max(message.arrived(), at == null ? 0 : at.arrived());
        advances.put(
            key, new Advance(message.identity().position(arrived), message.identity().life()));
      }
    }
    return fresh;
  }

  /** Whether the stored receipt of the last of these messages covers a later message too. */
  boolean isKnownToCover(Message later) {
    ItemKey key = keyOf[keyOf.length - 1];
    Position at = key == null ? null : receipt(key).position();
    return at != null
        && later.identity().sharesReceiptWith(messages.get(keyOf.length - 1).identity())
        && later.identity().isCoveredBy(at, later.arrived());
  }

  /** The digest of the event that has used an id, or null if none has. */
  @Nullable String digestOf(InputRecord.Event event) {
    Position position = receipt(event.receipt()).position();
    return position == null ? null : position.mark();
  }

  void use(InputRecord.Event event) {
    advances.put(
        event.receipt(), new Advance(new Position(event.digest(), 0, 0), Optional.of(eventLife)));
  }

  /** Each receipt that moves. */
  List<ReceiptChange> changes(long now) {
    List<ReceiptChange> changes = new ArrayList<>();
    advances.forEach(
        (key, advance) ->
            changes.add(
                new ReceiptChange(receipt(key), advance.position(), expiry(advance.life(), now))));
    return changes;
  }

  private Receipt receipt(ItemKey key) {
    return requireNonNull(stored.get(key));
  }

  private static long expiry(Optional<Duration> life, long now) {
    return life.isEmpty()
        ? Item.NEVER
        : now / 1000 + 1 + Math.max(life.get().toSeconds(), SHORTEST_LIFE.toSeconds());
  }

  private static ItemKey keyOf(Identity identity, Addresses addresses) {
    try {
      return identity.receiptKey(addresses);
    } catch (IllegalArgumentException e) {
      throw new TineException(Kind.BAD_REQUEST, Faults.describe(e), e);
    }
  }
}
