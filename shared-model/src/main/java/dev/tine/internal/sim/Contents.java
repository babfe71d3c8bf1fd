package dev.tine.internal.sim;

import dev.tine.internal.keys.Cursor;
import dev.tine.internal.read.DeadLetters;
import dev.tine.internal.read.Events;
import dev.tine.internal.read.OutboxEntries;
import dev.tine.internal.read.Queries;
import dev.tine.internal.records.DeadLetter;
import dev.tine.internal.records.OutboxEntry;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.Bytes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Reads whole states and all dead letters, through the pages that a client would ask for. */
public record Contents(Queries queries) {
  /** A pending dead letter with all its bytes. */
  public record Letter(String id, String stream, Bytes data, String cause) {}

  /** Shows each encoded key of a state with its value, page after page. */
  public <R> void export(StateSpec<?, ?, R> state, BiConsumer<String, R> rows) {
    Cursor cursor = null;
    do {
      cursor =
          queries.range(
              state,
              Queries.Range.ALL,
              cursor,
              (key, value) -> {
                rows.accept(key, value);
                return true;
              });
    } while (cursor != null);
  }

  /**
   * Every key of a state with its value, read by name as well as by export. Nothing may be writing
   * meanwhile.
   */
  public <K, R> Map<K, R> of(StateSpec<K, ?, R> state) {
    List<String> keys = new ArrayList<>();
    export(state, (key, value) -> keys.add(key));
    Map<K, R> values = new LinkedHashMap<>();
    keys.forEach(
        key -> values.put(state.keys().decode(key), queries.values(state, List.of(key)).get(0)));
    return values;
  }

  /** A subject's applied records, page after page. */
  public List<Events.Event> events(Events.Filter filter) {
    List<Events.Event> events = new ArrayList<>();
    Cursor cursor = null;
    do {
      Events.Page page = queries.events(filter, cursor);
      events.addAll(page.events());
      cursor = page.next();
    } while (cursor != null);
    return events;
  }

  /** The entries of the outbox, page after page. */
  public List<OutboxEntry> outbox() {
    List<OutboxEntry> entries = new ArrayList<>();
    Cursor cursor = null;
    do {
      OutboxEntries.Page page = queries.outbox(Optional.empty(), cursor);
      entries.addAll(page.entries());
      cursor = page.next();
    } while (cursor != null);
    return entries;
  }

  /** The pending dead letters. Nothing may be resolving them meanwhile. */
  public List<Letter> deadLetters() {
    List<Letter> letters = new ArrayList<>();
    Cursor cursor = null;
    do {
      DeadLetters.Page page = queries.deadLetters(cursor);
      for (DeadLetter letter : page.letters()) {
        Bytes data =
            letter.size() == letter.start().size()
                ? letter.start()
                : queries.deadLetter(letter.id()).data();
        letters.add(new Letter(letter.id(), letter.stream(), data, letter.cause()));
      }
      cursor = page.next();
    } while (cursor != null);
    return letters;
  }
}
