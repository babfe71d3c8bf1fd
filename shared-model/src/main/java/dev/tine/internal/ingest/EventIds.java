package dev.tine.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tine.OnConflict;
import dev.tine.internal.Refusal;
import dev.tine.internal.Rule;
import dev.tine.internal.catalog.StoredStream;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.records.EventId;
import dev.tine.internal.runs.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The event ids of a piece's records: which of them are copies, and which reuse an id. */
final class EventIds {
  private final StreamSpec<?> stream;
  private final List<InputRecord> records;
  private final EventId.@Nullable Event[] events;

  /** For each record, what its id says before this piece, and when what is stored of it expires. */
  private final EventId[] known;

  private final long[] expiries;
  private final boolean dropsCancelled;
  private final boolean keepsFirst;

  /** The indexes of the records that their ids let through, and of those that reuse an id. */
  record Admission(List<Integer> admitted, Map<Integer, Refusal> conflicts) {}

  /** Reads the ids of some records, so that the transaction rests on them. */
  EventIds(StreamSpec<?> stream, List<InputRecord> records, Work work) {
    this.stream = stream;
    this.records = records;
    this.events = new EventId.Event[stream.hasEventIds() ? records.size() : 0];
    StoredStream kept = work.catalog().stream(stream.name());
    List<String> keys = new ArrayList<>();
    // By an id's key, the one that it had before the stream kept its ids by subject.
    Map<String, String> formerKeys = new HashMap<>();
    for (int i = 0; i < events.length; i++) {
      StreamSpec.Id id = records.get(i).facts().id();
      if (id != null) {
        EventId.Event event = EventId.of(kept, stream.storedName(), id);
        events[i] = event;
        keys.add(event.key());
        EventId.formerKey(kept, stream.storedName(), id)
            .ifPresent(former -> formerKeys.put(event.key(), former));
      }
    }
    keys.addAll(formerKeys.values());
    this.keepsFirst =
        stream.onConflict() == OnConflict.KEEP_FIRST || !work.keeps(Rule.REUSED_ID_IS_DEAD_LETTER);
    this.dropsCancelled = work.keeps(Rule.COPY_STAYS_DROPPED);
    Map<String, Row> stored =
        work.keeps(Rule.IDS_ARE_READ)
            ? work.transaction().get(keys)
            : work.view().snapshot().get(keys);
    this.known = new EventId[events.length];
    this.expiries = new long[events.length];
    Arrays.fill(known, EventId.UNUSED);
    for (int i = 0; i < events.length && !stored.isEmpty(); i++) {
      EventId.Event event = events[i];
      if (event != null) {
        Row row = stored.get(event.key());
        String former = row == null ? formerKeys.get(event.key()) : null;
        known[i] = former == null ? EventId.in(row) : EventId.in(stored.get(former)).shortened();
        expiries[i] = row == null ? 0 : row.last().expires();
      }
    }
    Map<String, EventId> recalled = RecalledIds.of(work, stream, records, this::isUnknown);
    for (int i = 0; i < events.length && !recalled.isEmpty(); i++) {
      if (isUnknown(i)) {
        known[i] = recalled.getOrDefault(requireNonNull(events[i]).key(), EventId.UNUSED);
      }
    }
  }

  EventId.@Nullable Event eventOf(int record) {
    return events.length == 0 ? null : events[record];
  }

  /** Whether a record's id has never been used, or has been forgotten. */
  boolean isUnknown(int record) {
    return eventOf(record) != null && known[record].equals(EventId.UNUSED);
  }

  /**
   * Admits the records before {@code end}. A dead letter uses up no id, so this starts afresh.
   *
   * @param isOut tells of a record whether it has failed, or is a copy of one that has
   * @param leftOut records that are not to be run, and whose copies are not either
   * @param isReplay whether the records are dead letters, which an operator wants to count
   */
  Admission admit(int end, Predicate<Integer> isOut, Set<Integer> leftOut, boolean isReplay) {
    Admission admission = new Admission(new ArrayList<>(end), new TreeMap<>());
    Map<String, EventId> used = new HashMap<>(2 * end);
    Set<EventId.Event> leftOutEvents = new HashSet<>();
    leftOut.forEach(record -> leftOutEvents.add(eventOf(record)));
    for (int i = 0; i < end; i++) {
      EventId.Event event = eventOf(i);
      if (event == null) {
        if (!isOut.test(i) && !leftOut.contains(i)) {
          admission.admitted().add(i);
        }
        continue;
      }
      EventId id = used.getOrDefault(event.key(), known[i]);
      boolean seen =
          dropsCancelled ? id.hasSeen(event.digest()) : id.applied().equals(event.digest());
      if (seen || (keepsFirst && !id.applied().isEmpty())) {
        continue;
      }
      if (!id.applied().isEmpty()) {
        admission
            .conflicts()
            .put(i, new Refusal("Its event id has been used by a record with other content."));
      } else if (keepsFirst && !isReplay && !id.cancelled().isEmpty()) {
        admission
            .conflicts()
            .put(
                i,
                new Refusal(
                    "Its event id is that of a cancelled record. If this is the correction, replay it."));
      } else if (!isOut.test(i) && (leftOut.isEmpty() || !leftOutEvents.contains(event))) {
        used.put(event.key(), id.applying(event.digest()));
        admission.admitted().add(i);
      }
    }
    return admission;
  }

  /** Notes that a record's id is used. */
  void store(Transaction transaction, int record, long now) {
    EventId.Event event = eventOf(record);
    if (event != null) {
      long expires = expiry(stream, requireNonNull(records.get(record).facts().id()), now);
      transaction.put(
          event.key(),
          known[record].applying(event.digest()).encode(),
          Math.max(expires, expiries[record]));
    }
  }

  /** A copy is known for the horizon after the record's own time too, if that is later. */
  static long expiry(StreamSpec<?> stream, StreamSpec.Id id, long now) {
    Instant time = id.time();
    long from = Math.max(now / 1000, time == null ? 0 : time.getEpochSecond());
    return from + 1 + Math.max(stream.horizon().toSeconds(), Duration.ofDays(1).toSeconds());
  }
}
