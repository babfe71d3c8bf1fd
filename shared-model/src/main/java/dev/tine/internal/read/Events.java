package dev.tine.internal.read;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.history.Chunk;
import dev.tine.internal.history.ChunkId;
import dev.tine.internal.history.Margin;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.keys.KeySpan;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.ledger.Ledger;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a subject's history, and no item of any other subject. */
public record Events(Ledger ledger, Heads heads, long now) {
  /** A page ends once its records have about this many bytes. */
  private static final int PAGE_BYTES = 128 << 10;

  private static final int BYTES_AROUND_RECORD = 150;
  private static final int FIRST_LIMIT = 16;
  private static final int LARGEST_LIMIT = 250;

  /** The records of a subject whose times are from {@code from} and before {@code to}. */
  public record Filter(String subject, Instant from, Instant to) {}

  /** An applied record. */
  public record Event(String ref, String stream, Instant time, Bytes data, boolean cancelled) {}

  /** Some events, and the cursor of the next page, which is null after the last. */
  public record Page(List<Event> events, @Nullable Cursor next) {}

  /**
   * Merges the subject's partitions by their sort keys. The cursor also says how many items to ask
   * of each, which follows from how many the page before could take.
   */
  Page page(Filter filter, @Nullable Cursor cursor) {
    if (!ledger.plan().keepsHistory()) {
      throw new TineException(
          Kind.BAD_REQUEST,
          "No stream of this topology declares keepHistory, so it has no events.");
    }
    if (cursor != null
        && !(cursor.first().matches("[1-9][0-9]{0,2}")
            && cursor.second().matches("[-0-9a-fx]{1,60}"))) {
      throw Cursor.foreign(null);
    }
    int limit = cursor == null ? FIRST_LIMIT : Math.max(2, Integer.parseInt(cursor.first()));
    String from =
        cursor == null ? ChunkId.sortKeyAt(filter.from()) : cursor.second() + KeySpan.AFTER;
    NavigableMap<String, Cell> cells = new TreeMap<>();
    String horizon = Addresses.LAST;
    for (String partition : ChunkId.partitions(ledger.addresses(), filter.subject())) {
      String end = readInto(cells, partition, from, limit);
      horizon = end.compareTo(horizon) < 0 ? end : horizon;
    }
    List<Event> events = new ArrayList<>();
    long bytes = 0;
    int taken = 0;
    for (Cell cell : cells.headMap(horizon, true).values()) {
      taken++;
      for (Event event : ChunkId.isChunk(cell.key()) ? eventsOf(cell, cells) : List.<Event>of()) {
        if (!event.time().isBefore(filter.from()) && event.time().isBefore(filter.to())) {
          events.add(event);
          bytes += event.data().size() + BYTES_AROUND_RECORD;
        }
      }
      if (bytes >= PAGE_BYTES) {
        horizon = cell.key().sort();
        break;
      }
    }
    events.sort(Comparator.comparing(Event::time));
    int next = Math.min(LARGEST_LIMIT, 2 * taken / ChunkId.STRIPES + 2);
    return new Page(
        events,
        horizon.equals(Addresses.LAST) ? null : new Cursor(Integer.toString(next), horizon));
  }

  /**
   * Reads some items of a partition, and returns the sort key of a chunk up to which it has all.
   */
  private String readInto(Map<String, Cell> cells, String partition, String from, int limit) {
    ItemKey after = null;
    String lastChunk = "";
    do {
      OrderedStore.Page page =
          ledger.store().query(Table.STATE, partition, from, Addresses.LAST, after, limit);
      for (Item item : page.items()) {
        cells.put(item.key().sort(), (Cell) item);
        lastChunk = ChunkId.isChunk(item.key()) ? item.key().sort() : lastChunk;
      }
      after = page.next();
    } while (after != null && lastChunk.isEmpty());
    return after == null ? Addresses.LAST : lastChunk;
  }

  private List<Event> eventsOf(Cell cell, Map<String, Cell> cells) {
    Value value = heads.committedValue(cell);
    if (value == null || cell.expires() <= now / 1000) {
      return List.of();
    }
    ChunkId id = ChunkId.at(ledger.addresses(), cell.key());
    Cell beside = cells.get(id.margin(ledger.addresses()).sort());
    Margin margin = Margin.decode(beside == null ? null : heads.committedValue(beside));
    Chunk chunk = Chunk.decode(value);
    List<Event> events = new ArrayList<>();
    for (Chunk.Entry entry : chunk.entries()) {
      int index = events.size();
      events.add(
          new Event(
              new ChunkId.Ref(id, index).toString(),
              chunk.stream(),
              entry.time(),
              entry.data(),
              margin.cancels().containsKey(index)));
    }
    return events;
  }
}
