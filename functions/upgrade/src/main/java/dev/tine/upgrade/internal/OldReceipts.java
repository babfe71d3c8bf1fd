package dev.tine.upgrade.internal;

import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.StoredStream;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.records.EventId;
import dev.tine.internal.records.Position;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Value;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Turns old receipts into offsets, message ids, idempotency keys and event ids. */
record OldReceipts(String topology, Lanes lanes) {
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final int ID_CHARS = 12;
  private static final int CONTENT_CHARS = 6;

  void read(Item receipt, Page page) {
    if (!OldItems.type(receipt).equals("receipt")
        || OldItems.hasExpired(receipt.expires(), page.now)) {
      return;
    }
    Optional<Position> committed = lanes.position(receipt);
    if (committed.isEmpty()) {
      return;
    }
    Position at = committed.get();
    long expires = receipt.expires();
    // Its kind, its stream or queue, and its id
    List<String> parts =
        KeyText.split(receipt.key().partition().substring(topology.length() + 1) + "#");
    switch (parts.get(0)) {
      case "shards" -> {
        List<String> shard = KeyText.split(receipt.key().sort().substring(1));
        page.add(Own.feed(Own.OFFSETS, shard.get(0), shard.get(1)), at.encode(), Item.NEVER);
      }
      // A message's arrival is the time at which its queue says that it was sent.
      case "message" ->
          page.add(
              Own.message(parts.get(1), parts.get(2), at.arrived()),
              new Position("", 0, 0).encode(),
              expires);
      case "request" ->
          page.add(
              Own.id("request", parts.get(1), parts.get(2)),
              new Position(at.mark(), at.index(), 0).encode(),
              expires);
      case "event" -> readEvent(parts.get(1), parts.get(2), at.mark(), expires, page);
      case "ids" -> readList(parts.get(1), parts.get(2), at.mark(), expires, page);
      default -> {
        // A request with no key never comes again, and a resolved dead letter is not copied.
      }
    }
  }

  /** The catalog must know of such ids, in case this very deploy begins to keep ids by subject. */
  private static void readEvent(String stream, String id, String digest, long expires, Page page) {
    page.add(Own.id("event", stream, id), applied(digest), expires);
    StoredStream stored = page.catalog.streams.getOrDefault(stream, StoredStream.NEW);
    page.catalog.streams.put(
        stream, new StoredStream(stored.idsByDayBefore(), Long.MAX_VALUE, stored.history()));
  }

  /** A list tells only the day of its events, so the stream files all ids up to then by day. */
  private static void readList(
      String stream, String subjectAndDay, String list, long expires, Page page) {
    int dot = subjectAndDay.indexOf('.');
    String subject =
        HexFormat.of().formatHex(Base64.getUrlDecoder().decode(subjectAndDay.substring(0, dot)));
    long day = Long.parseLong(subjectAndDay.substring(dot + 1)) * DAY_MILLIS;
    for (int at = 1; at < list.length(); at += ID_CHARS + CONTENT_CHARS) {
      page.add(
          EventId.key(stream, day, subject, list.substring(at, at + ID_CHARS)),
          applied(list.substring(at + ID_CHARS, at + ID_CHARS + CONTENT_CHARS)),
          expires);
    }
    StoredStream stored = page.catalog.streams.getOrDefault(stream, StoredStream.NEW);
    page.catalog.streams.put(
        stream,
        new StoredStream(
            Math.max(stored.idsByDayBefore(), day + DAY_MILLIS),
            stored.idsInCellsBefore(),
            stored.history()));
  }

  private static Value applied(String digest) {
    return EventId.UNUSED.applying(digest).encode();
  }
}
