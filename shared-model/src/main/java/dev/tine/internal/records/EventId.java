package dev.tine.internal.records;

import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.StoredStream;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What has been applied under an event id.
 *
 * @param applied the digest of the event that counts, or "" if that has been cancelled
 * @param cancelled the digests of those that have been cancelled
 */
public record EventId(String applied, List<String> cancelled) {
  public static final EventId UNUSED = new EventId("", List.of());

  /** An id that is kept by subject has few rivals, so its digests can be short. */
  private static final int ID_CHARS = 12;

  private static final int SUBJECT_CHARS = 12;
  private static final int CONTENT_CHARS = 6;
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  /** An event's key, and a digest of what it says. */
  public record Event(String key, String digest) {}

  public static Event of(StoredStream stored, String stream, StreamSpec.Id id) {
    String content = id.content();
    HistorySpec.Filing about = id.about();
    if (about == null) {
      return new Event(Own.id("event", stream, id.text()), content);
    }
    Instant time = about.time();
    String name =
        String.join(
            " ",
            Long.toString(time.getEpochSecond()),
            Integer.toString(time.getNano()),
            KeyText.part(id.text()));
    long millis = time.toEpochMilli();
    long filed =
        millis < stored.idsByDayBefore() ? millis - Math.floorMod(millis, DAY_MILLIS) : millis;
    return new Event(
        key(stream, filed, about.digest(), Bytes.of(name).digest()),
        content.substring(0, CONTENT_CHARS));
  }

  /**
   * The key of an id that is kept by subject, from a hex digest of the subject and a digest of its
   * time and id. Keys sort by the second, so those of a live stream lie past nearly all that are
   * stored, and take no request to look for.
   */
  public static String key(String stream, long epochMillis, String subject, String id) {
    String second = HexFormat.of().toHexDigits(Math.floorDiv(epochMillis, 1_000) + (1L << 39), 10);
    return Keys.of(
        Own.idsBySubject(stream),
        String.join("#", second, subject.substring(0, SUBJECT_CHARS), id.substring(0, ID_CHARS)));
  }

  /**
   * The key under which an id was kept before its stream kept ids by subject, if it may be there.
   */
  public static Optional<String> formerKey(StoredStream stored, String stream, StreamSpec.Id id) {
    HistorySpec.Filing about = id.about();
    return about != null && about.time().toEpochMilli() < stored.idsInCellsBefore()
        ? Optional.of(Own.id("event", stream, id.text()))
        : Optional.empty();
  }

  /** This id, read under its former key, as one that is kept by subject. */
  public EventId shortened() {
    return new EventId(
        applied.isEmpty() ? "" : applied.substring(0, CONTENT_CHARS),
        cancelled.stream().map(digest -> digest.substring(0, CONTENT_CHARS)).toList());
  }

  public static EventId in(@Nullable Row row) {
    if (row == null) {
      return UNUSED;
    }
    ByteReader in = new ByteReader(row.values().get(0).bytes().array());
    return new EventId(in.text(), in.hasMore() ? in.texts() : List.of());
  }

  /** Lets a correction count under a cancelled record's id. An equal copy stays dropped. */
  public static void free(Work work, Applied record, long historyExpires) {
    String name = work.plan().streamStoredAs(record.stream());
    if (!work.plan().streamNames().contains(name)) {
      return;
    }
    StreamSpec<?> stream = work.plan().stream(name);
    try {
      StreamSpec.Id id = stream.idOf(record.data());
      if (id != null) {
        Event event = of(work.catalog().stream(stream.name()), stream.storedName(), id);
        Row stored = work.transaction().get(event.key()).orElse(null);
        long expires = Math.max(historyExpires, work.now() / 1000 + stream.horizon().toSeconds());
        work.transaction()
            .put(
                event.key(),
                in(stored).cancelling(event.digest()).encode(),
                Math.max(expires, stored == null ? 0 : stored.last().expires()));
      }
    } catch (RuntimeException e) {
      // Today's code cannot read the record, and so would take no copy of it either.
      var unused = Faults.blameable(e);
    }
  }

  public Value encode() {
    ByteWriter out = new ByteWriter(32).text(applied);
    return Value.binary((cancelled.isEmpty() ? out : out.texts(cancelled)).toByteArray());
  }

  /** Whether an event with this digest has been here, cancelled or not. */
  public boolean hasSeen(String digest) {
    return applied.equals(digest) || cancelled.contains(digest);
  }

  public EventId applying(String digest) {
    return new EventId(digest, cancelled);
  }

  /** This id once an event has been cancelled. Then another may count in its place. */
  public EventId cancelling(String digest) {
    List<String> all = new ArrayList<>(cancelled);
    all.add(digest);
    return new EventId(applied.equals(digest) ? "" : applied, all);
  }
}
