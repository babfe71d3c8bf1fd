package dev.tine.internal.read;

import dev.tine.internal.Rule;
import dev.tine.internal.catalog.Operation;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.View;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.log.Doom;
import dev.tine.internal.records.OutboxEntry;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the entries of the outbox, in the order of their names and keys. */
public record OutboxEntries(View view) {
  private static final int PAGE_ENTRIES = 500;
  private static final int PAGE_BYTES = 256 << 10;

  /** Some entries, and the cursor of the next page, which is null after the last. */
  public record Page(List<OutboxEntry> entries, @Nullable Cursor next) {}

  /** Leaves out the entries of a close that has yet to count them all. */
  public List<OutboxEntry> finished(List<Row> rows) {
    long closing =
        Operation.in(view.snapshot().get(Own.OPERATION_KEY))
            .filter(one -> !one.isDone())
            .map(Operation::id)
            .orElse(-1L);
    return OutboxEntry.in(view.snapshot(), rows).stream()
        .filter(entry -> entry.close() != closing || !view.snapshot().keeps(Rule.LINES_ARE_WHOLE))
        .toList();
  }

  /** A page of all entries, or of a subject's. Any page may be empty. */
  Page page(Optional<String> subject, @Nullable Cursor cursor) {
    Span rest = Listings.rest(Span.of(Own.ENTRIES, ""), cursor);
    List<Span> spans = subject.map(this::spansOf).orElse(List.of(rest));
    Rows rows =
        Rows.concat(
            spans.stream().filter(span -> span.to().compareTo(rest.from()) > 0).toList(),
            span ->
                view.snapshot()
                    .scan(
                        span.from().compareTo(rest.from()) < 0
                            ? new Span(rest.from(), span.to())
                            : span));
    List<Row> taken = new ArrayList<>();
    Cursor next = null;
    long bytes = 0;
    for (Row row = rows.next(); row != null; row = rows.next()) {
      taken.add(row);
      bytes += row.values().get(0).bytes().size();
      if (taken.size() == PAGE_ENTRIES || bytes > PAGE_BYTES) {
        next = Listings.cursorAt(row);
        break;
      }
    }
    taken.removeIf(
        row -> row.last().expires() != Item.NEVER && row.last().expires() <= view.now() / 1000);
    return new Page(
        finished(taken).stream()
            .filter(entry -> subject.map(entry.subject()::equals).orElse(true))
            .toList(),
        next);
  }

  /** For each name, the keys among which a subject's entries are. */
  private List<Span> spansOf(String subject) {
    List<Span> spans = new ArrayList<>();
    view.catalog()
        .triggers()
        .forEach(
            (name, trigger) -> {
              String prefix = KeyText.part(name);
              if (trigger.subjects().size() == 1) {
                trigger
                    .subjects()
                    .get(0)
                    .doom(Own.ENTRIES, prefix, subject)
                    .map(Doom::span)
                    .ifPresent(spans::add);
              } else if (!trigger.subjects().isEmpty()) {
                spans.add(Span.of(Own.ENTRIES, prefix));
              }
            });
    return spans;
  }
}
