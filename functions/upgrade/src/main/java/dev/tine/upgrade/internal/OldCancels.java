package dev.tine.upgrade.internal;

import dev.tine.internal.catalog.Work;
import dev.tine.internal.log.Snapshot;
import dev.tine.internal.records.Applied;
import dev.tine.internal.records.EventId;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.Value;
import java.util.List;

/**
 * The old release kept a cancelled record's event id in use, which would drop its correction. The
 * copy notes each such record, and frees its id once all ids have been checked.
 */
final class OldCancels {
  private static final String NOTES = Progress.KEY + "#";
  private static final int PAGE_RECORDS = 20;

  private OldCancels() {}

  /** Takes the record's key in the history. */
  static void note(String record, long expires, Page page) {
    page.add(NOTES + record, Value.binary(new byte[0]), expires);
  }

  /** Frees some ids, and returns whether there were any. */
  static boolean freeNext(Work work) {
    Snapshot snapshot = work.transaction().snapshot();
    List<Row> notes = snapshot.scan(Span.startingWith(NOTES)).take(PAGE_RECORDS);
    for (Row note : notes) {
      snapshot
          .get(note.key().substring(NOTES.length()))
          .ifPresent(record -> EventId.free(work, Applied.in(record), record.last().expires()));
      work.transaction().delete(note.key());
    }
    return !notes.isEmpty();
  }
}
