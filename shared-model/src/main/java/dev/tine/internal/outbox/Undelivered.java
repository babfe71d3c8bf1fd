package dev.tine.internal.outbox;

import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.View;
import dev.tine.internal.json.JsonLine;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.read.OutboxEntries;
import dev.tine.internal.records.Chunk;
import dev.tine.internal.records.OutboxEntry;
import dev.tine.internal.records.SinkCursor;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.runs.Span;
import dev.tine.internal.sinks.Unsent;
import dev.tine.internal.store.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The outbox as a sink. Its rows only point to entries, since a close's messages are not known
 * until it has counted their lines.
 */
final class Undelivered implements Unsent {
  private static final int PAGE_ENTRIES = 100;

  /** The last row that has left, so that a long delivery does not pass its own tombstones again. */
  private String after = "";

  @Override
  public String sink() {
    return Plan.OUTBOX;
  }

  @Override
  public Optional<Taken> next(View view, SinkCursor cursor) {
    Span all = Span.of(Own.UNDELIVERED, "");
    Optional<Taken> taken = firstIn(view, all.after(after));
    return taken.isPresent() || after.isEmpty() ? taken : firstIn(view, all);
  }

  @Override
  public void delete(Transaction transaction, List<Row> rows) {
    Outbox.deleteUnchanged(transaction, rows);
    after = rows.get(rows.size() - 1).key();
  }

  @Override
  public Bytes body(Chunk.Outgoing record) {
    return record.json();
  }

  private static Optional<Taken> firstIn(View view, Span span) {
    Rows marks = view.snapshot().scan(span);
    for (List<Row> page = marks.take(PAGE_ENTRIES);
        !page.isEmpty();
        page = marks.take(PAGE_ENTRIES)) {
      Taken taken = finished(view, page);
      if (!taken.rows().isEmpty()) {
        return Optional.of(taken);
      }
    }
    return Optional.empty();
  }

  /** Those of some marks whose entries may leave, or have expired. */
  private static Taken finished(View view, List<Row> page) {
    Map<String, Row> stored = view.snapshot().get(page.stream().map(Undelivered::entryOf).toList());
    List<OutboxEntry> entries =
        new OutboxEntries(view)
            .finished(
                page.stream()
                    .map(mark -> stored.get(entryOf(mark)))
                    .filter(Objects::nonNull)
                    .toList());
    Set<String> ids = entries.stream().map(OutboxEntry::id).collect(Collectors.toSet());
    List<Row> marks = new ArrayList<>();
    for (Row mark : page) {
      Row entry = stored.get(entryOf(mark));
      if (entry == null || ids.contains(OutboxEntry.idIn(entry))) {
        marks.add(mark);
      }
    }
    return new Taken(
        new SinkCursor.Page(view.snapshot().txid(), 0, SinkCursor.Place.START, ""),
        marks,
        entries.size(),
        entries.stream()
            .map(
                one ->
                    new Chunk.Outgoing(one.id(), "", "", Bytes.of(JsonLine.escaped(one.message()))))
            .toList(),
        page.size() == PAGE_ENTRIES);
  }

  private static String entryOf(Row mark) {
    return Keys.of(Own.ENTRIES, Keys.text(mark.key()));
  }
}
