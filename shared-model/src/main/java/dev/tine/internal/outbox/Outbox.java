package dev.tine.internal.outbox;

import dev.tine.RetryableException;
import dev.tine.internal.TineException;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.Session;
import dev.tine.internal.catalog.View;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.read.OutboxEntries;
import dev.tine.internal.records.OutboxEntry;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Tests conditions and delivers entries. A batch does so for its own keys right after its commit. A
 * sweep, which a timer starts, does all that is left.
 */
public record Outbox(Session session, Optional<OutboxQueue> queue) {
  private static final int PAGE_ENTRIES = 100;

  /** Tests the keys that a txid has changed, by the name of each state. The sweep repeats that. */
  public void followUp(Map<String, ? extends Collection<String>> changed) {
    try {
      long made = 0;
      for (Trigger<?, ?> trigger : session.plan().conditions()) {
        Set<String> keys = new LinkedHashSet<>(keysOf(trigger.state(), changed));
        trigger
            .condition()
            .orElseThrow()
            .other()
            .ifPresent(
                other ->
                    keys.addAll(
                        new Watch(session, trigger).ofSameSubjects(other, keysOf(other, changed))));
        made += new Alerts<>(session, trigger).testAfterCommit(List.copyOf(keys));
      }
      if (made > 0) {
        deliver();
      }
    } catch (StoreException | TineException | RetryableException e) {
      // The batch has committed, and must be acknowledged. The sweep reports a lasting cause.
    }
  }

  private static Collection<String> keysOf(
      StateSpec<?, ?, ?> state, Map<String, ? extends Collection<String>> changed) {
    Collection<String> keys = changed.get(state.name());
    return keys == null ? List.of() : keys;
  }

  /** Tests all that has changed since the last sweep. If one fails, it does the rest and throws. */
  public void sweep() {
    List<TineException> failures = new ArrayList<>();
    for (Trigger<?, ?> trigger : session.plan().conditions()) {
      try {
        new Watch(session, trigger).catchUp().ifPresent(failures::add);
      } catch (TineException e) {
        failures.add(e);
      }
    }
    deliver();
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
  }

  /** Sends the entries that have not been sent, if there is a queue. */
  public void deliver() {
    for (String after = ""; queue.isPresent() && session.millisLeft() > 0; ) {
      Span rest = Span.of(Own.UNDELIVERED, "").after(after);
      Due due = session.database().read(view -> Due.in(view, rest));
      if (!due.entries().isEmpty()) {
        // Rule.SEND_BEFORE_MARK
        queue.get().send(due.entries());
      }
      if (!due.marks().isEmpty()) {
        session.writeAsAnyBuild(work -> deleteUnchanged(work.transaction(), due.marks()));
      }
      if (due.last().isEmpty()) {
        return;
      }
      after = due.last();
    }
  }

  /** Deletes notes of work that has been done. One that has been made anew since then stays. */
  static int deleteUnchanged(Transaction transaction, List<Row> notes) {
    Map<String, Row> now = transaction.get(notes.stream().map(Row::key).toList());
    for (Row note : notes) {
      Row row = now.get(note.key());
      if (row != null && row.last().txid() == note.last().txid()) {
        transaction.delete(note.key());
      }
    }
    return notes.size();
  }

  /** A page of entries to send, the rows that say so, and the last key of a page that is full. */
  private record Due(List<OutboxEntry> entries, List<Row> marks, String last) {
    static Due in(View view, Span span) {
      List<Row> page = view.snapshot().scan(span).take(PAGE_ENTRIES);
      Map<String, Row> stored = view.snapshot().get(page.stream().map(Due::entryOf).toList());
      Due due =
          new Due(
              new ArrayList<>(),
              new ArrayList<>(),
              page.size() < PAGE_ENTRIES ? "" : page.get(PAGE_ENTRIES - 1).key());
      List<Row> rows =
          page.stream().map(mark -> stored.get(entryOf(mark))).filter(Objects::nonNull).toList();
      due.entries.addAll(new OutboxEntries(view).finished(rows));
      Set<String> ids = due.entries.stream().map(OutboxEntry::id).collect(Collectors.toSet());
      for (Row mark : page) {
        Row entry = stored.get(entryOf(mark));
        if (entry == null || ids.contains(OutboxEntry.idIn(entry))) {
          due.marks.add(mark);
        }
      }
      return due;
    }

    private static String entryOf(Row mark) {
      return Keys.of(Own.ENTRIES, Keys.text(mark.key()));
    }
  }
}
