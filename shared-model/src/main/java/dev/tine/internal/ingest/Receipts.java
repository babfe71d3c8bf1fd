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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

  /** The receipts of the messages that their event ids cover, unless a record of theirs fails. */
  private final Set<ItemKey> optional = new HashSet<>();

  private final Set<ItemKey> needed = new HashSet<>();
  private final List<InputRecord> listed = new ArrayList<>();
  private IdLists lists = new IdLists(1);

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
    receipts.lists = new IdLists(stream.idsInList());
    BitSet withIds = new BitSet();
    for (InputRecord record : piece.records()) {
      InputRecord.Event event = record.event();
      if (event != null) {
        withIds.set(record.message());
        receipts.stored.put(event.receipt(), Receipt.absent(event.receipt()));
        receipts.shared.put(event.receipt(), Optional.of(stream.horizon()));
        if (event.place() != null) {
          receipts.listed.add(record);
        }
      }
    }
    withIds.stream().forEach(receipts::offerToIds);
    return receipts;
  }

  /**
   * A queue's message needs no receipt if its event ids are remembered for as long as that would
   * be. Its receipt is still read, as an earlier delivery may have made dead letters.
   */
  private void offerToIds(int message) {
    ItemKey key = keyOf[message];
    if (key != null
        && messages.get(message).identity() instanceof Identity.InQueue queued
        && eventLife.compareTo(queued.remembered()) >= 0) {
      optional.add(key);
      shared.remove(key);
    }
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
    needed.clear();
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

  /** Reads the lists that may hold the ids of the messages that were not covered. */
  void loadLists(BitSet fresh, IdLists.Reader reader) {
    lists.load(
        listed.stream()
            .filter(record -> fresh.get(record.message()))
            .map(record -> requireNonNull(record.event()))
            .toList(),
        reader);
  }

  /** The digest of the event that has used an id, or null if none has. */
  @Nullable String digestOf(InputRecord.Event event) {
    if (event.place() != null) {
      return lists.digestOf(event);
    }
    Position position = receipt(event.receipt()).position();
    return position == null ? null : position.mark();
  }

  void use(InputRecord.Event event) {
    if (event.place() != null) {
      lists.use(event);
    } else {
      advances.put(
          event.receipt(), new Advance(new Position(event.digest(), 0, 0), Optional.of(eventLife)));
    }
  }

  /**
   * [receipt-for-failures] A record that fails uses no id, so only its message's receipt covers it.
   */
  void keepOwn(int message) {
    ItemKey key = keyOf[message];
    if (key != null) {
      needed.add(key);
    }
  }

  /** Each receipt that moves, and each list of ids that grows. */
  List<ReceiptChange> changes(long now, IdLists.Reader reader) {
    List<ReceiptChange> changes = moves(now);
    changes.addAll(lists.changes(expiry(Optional.of(eventLife), now), reader));
    return changes;
  }

  /** Each receipt that moves. */
  List<ReceiptChange> moves(long now) {
    List<ReceiptChange> changes = new ArrayList<>();
    advances.forEach(
        (key, advance) -> {
          if (!optional.contains(key) || needed.contains(key)) {
            changes.add(
                new ReceiptChange(receipt(key), advance.position(), expiry(advance.life(), now)));
          }
        });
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
