package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.state.Guarantee;
import dev.tine.internal.state.Layout;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Receipt.Owner;
import dev.tine.internal.store.Receipt.Position;
import dev.tine.internal.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The receipts of a chunk: which of its records they cover, and what they must become. */
final class Receipts {
  /** Longer than SQS keeps a message, which is 14 days at most. */
  private static final Duration MESSAGE_LIFE = Duration.ofDays(15);

  /** A receipt also refuses a failed attempt's late write, so it must outlive any such write. */
  private static final Duration SHORTEST_LIFE = Duration.ofDays(1);

  private final Chunk chunk;
  private final Map<Origin, ItemKey> origins = new LinkedHashMap<>();
  private final Map<ItemKey, Receipt> stored = new LinkedHashMap<>();
  private final Map<ItemKey, Advance> advances = new LinkedHashMap<>();

  /** A position to be written, with how long its receipt must then stay; null for ever. */
  private record Advance(Position position, @Nullable Duration life) {}

  Receipts(Chunk chunk, Layout layout) {
    this.chunk = chunk;
    boolean anonymous = chunk.stream().kind() == Guarantee.NON_TRANSACTIONAL;
    for (Message message : chunk.messages()) {
      Origin origin = message.origin();
      // A key that a caller chose, and a dead letter's id, are honoured on any kind of stream.
      if (!anonymous
          || origin.kind() == Origin.Kind.REQUEST
          || origin.kind() == Origin.Kind.REPLAY) {
        origins.computeIfAbsent(origin, o -> keyOf(layout, o));
      }
    }
    origins.values().forEach(key -> stored.put(key, Receipt.absent(key)));
    for (Entry entry : chunk.entries()) {
      if (entry.event() != null) {
        stored.put(entry.event().receipt(), Receipt.absent(entry.event().receipt()));
      }
    }
  }

  List<ItemKey> keys() {
    return List.copyOf(stored.keySet());
  }

  void take(Map<ItemKey, Item> found) {
    stored.replaceAll((key, absent) -> (Receipt) found.getOrDefault(key, absent));
  }

  /** The attempts that wrote the stored positions. */
  List<Owner> owners() {
    return stored.values().stream()
        .map(Receipt::owner)
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  /**
   * Moves each origin's position past the chunk, and returns the messages that it did not cover.
   * Every stored position must be known to be committed.
   */
  BitSet advance() {
    BitSet fresh = new BitSet();
    for (int i = 0; i < chunk.messages().size(); i++) {
      Message message = chunk.messages().get(i);
      ItemKey key = origins.get(message.origin());
      if (key == null) {
        fresh.set(i);
        continue;
      }
      Advance pending = advances.get(key);
      Position at = pending == null ? receipt(key).position() : pending.position();
      if (at == null || !covers(at, message)) {
        fresh.set(i);
        long arrived = Math.max(message.arrived(), at == null ? 0 : at.arrived());
        advances.put(
            key,
            new Advance(
                new Position(message.mark(), message.index(), arrived),
                lifeOf(message.origin().kind())));
      }
    }
    return fresh;
  }

  /** The digest of the event that has used an id, or null if none has. */
  @Nullable String digestOf(Entry.Event event) {
    Position position = receipt(event.receipt()).position();
    return position == null ? null : position.mark();
  }

  void use(Entry.Event event) {
    Duration life = Collections.max(List.of(chunk.stream().horizon(), SHORTEST_LIFE));
    advances.put(event.receipt(), new Advance(new Position(event.digest(), 0, 0), life));
  }

  /** Each receipt that moves, conditional on the version that was read. */
  List<Store.Put> puts(Owner owner, long now) {
    List<Store.Put> puts = new ArrayList<>();
    advances.forEach(
        (key, advance) -> {
          Receipt old = receipt(key);
          Duration life = advance.life();
          long expires = life == null ? Item.NEVER : now / 1000 + 1 + life.toSeconds();
          puts.add(
              Store.Put.replacing(
                  old,
                  new Receipt(
                      key, old.version() + 1, advance.position(), old.position(), owner, expires)));
        });
    return puts;
  }

  /**
   * Compares places in a shard or a request. Sequence numbers are too long to be anything but text.
   */
  static int compare(String mark, int index, String otherMark, int otherIndex) {
    int order = Integer.compare(mark.length(), otherMark.length());
    order = order == 0 ? mark.compareTo(otherMark) : order;
    return order == 0 ? Integer.compare(index, otherIndex) : order;
  }

  private Receipt receipt(ItemKey key) {
    return requireNonNull(stored.get(key));
  }

  private static boolean covers(Position position, Message message) {
    Origin origin = message.origin();
    if (origin.kind() == Origin.Kind.REQUEST && !position.mark().equals(message.mark())) {
      throw new TineException(
          Kind.UNPROCESSABLE,
          "This Idempotency-Key has been used with another body. Nothing was applied; use a new key.");
    }
    boolean covered =
        compare(message.mark(), message.index(), position.mark(), position.index()) <= 0;
    if (covered && origin.kind() == Origin.Kind.SHARD && message.arrived() > position.arrived()) {
      throw new TineException(
          Kind.CONFLICT,
          ("Record %s of %s in %s is under the mark %s, yet arrived after every record that the"
                  + " mark covers. The stream was probably deleted and made again. The record is"
                  + " neither counted nor dropped: delete this shard's receipt, or use a stream"
                  + " with a new name.")
              .formatted(message.mark(), origin.id(), origin.source(), position.mark()));
    }
    return covered;
  }

  private static ItemKey keyOf(Layout layout, Origin origin) {
    try {
      return switch (origin.kind()) {
        case SHARD -> layout.shardReceipt(origin.source(), origin.id());
        case MESSAGE -> layout.receipt("message", origin.source(), origin.id());
        case REQUEST -> layout.receipt("request", origin.source(), origin.id());
        case ANONYMOUS -> layout.receipt("anonymous", origin.source(), origin.id());
        case REPLAY -> layout.replayReceipt(origin.id());
      };
    } catch (IllegalArgumentException e) {
      throw new TineException(Kind.BAD_REQUEST, Faults.describe(e), e);
    }
  }

  private static @Nullable Duration lifeOf(Origin.Kind kind) {
    return switch (kind) {
      case SHARD, REPLAY -> null;
      case MESSAGE, REQUEST -> MESSAGE_LIFE;
      case ANONYMOUS -> SHORTEST_LIFE;
    };
  }
}
