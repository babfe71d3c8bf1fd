package dev.tine.internal.ingest;

import dev.tine.internal.Rule;
import dev.tine.internal.catalog.StoredStream;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.flow.Faults;
import dev.tine.internal.plan.HistorySpec;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.records.Applied;
import dev.tine.internal.records.EventId;
import dev.tine.internal.records.Ref;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Works event ids out again from the history, with today's code. A record that another build has
 * applied may be stored under another id, or under none, but a copy has its subject and its time.
 */
final class RecalledIds {
  private RecalledIds() {}

  /** By key, what the history says of the ids of those records whose ids are not stored. */
  static Map<String, EventId> of(
      Work work, StreamSpec<?> stream, List<InputRecord> records, IntPredicate isUnknown) {
    StoredStream kept = work.catalog().stream(stream.name());
    if (kept.ids().doubtBefore() == Long.MIN_VALUE || !work.keeps(Rule.HISTORY_RECALLS_IDS)) {
      return Map.of();
    }
    Set<HistorySpec.Filing> places = new HashSet<>();
    Map<String, EventId> ids = new HashMap<>();
    for (int i = 0; i < records.size(); i++) {
      HistorySpec.Filing filing = records.get(i).facts().filing();
      if (filing != null
          && filing.time().toEpochMilli() < kept.ids().doubtBefore()
          && isUnknown.test(i)
          && places.add(filing)) {
        work.transaction()
            .scan(
                Ref.span(filing.digest(), filing.time(), filing.time().plusNanos(1)),
                row -> {
                  note(Applied.in(row), stream, kept, ids);
                  return true;
                });
      }
    }
    return ids;
  }

  private static void note(
      Applied record, StreamSpec<?> stream, StoredStream kept, Map<String, EventId> ids) {
    try {
      StreamSpec.Id id =
          record.stream().equals(stream.storedName()) ? stream.idOf(record.data()) : null;
      if (id != null) {
        EventId.Event event = EventId.of(kept, stream.storedName(), id);
        EventId sofar = ids.getOrDefault(event.key(), EventId.UNUSED);
        ids.put(
            event.key(),
            record.cancelled() ? sofar.cancelling(event.digest()) : sofar.applying(event.digest()));
      }
    } catch (RuntimeException e) {
      // Today's code cannot read the record, and so would take no copy of it either.
      var unused = Faults.blameable(e);
    }
  }
}
