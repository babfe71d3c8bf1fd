package dev.tine.internal.ingest;

import dev.tine.Change;
import dev.tine.internal.Refusal;
import dev.tine.internal.Rule;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.codec.ChangeRecord;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.plan.StreamSpec;
import dev.tine.internal.records.ItemMark;
import dev.tine.internal.records.Load;
import dev.tine.internal.records.Position;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Joins a table's stream to a scan of it, which has no place in that stream. Each item has an
 * {@link ItemMark}, and a change applies only to the item as it was counted. So whichever of the
 * two reaches an item first, its records form one chain from nothing to what the table holds.
 */
final class TableItems {
  /** A deleted item's mark only has to outlast a scan that is under way. */
  private static final long GONE_SECONDS = Duration.ofDays(15).toSeconds();

  private static final String MISSED =
      "Changes to this item have been missed: it was counted in another form than it had before"
          + " this one. The table's stream was off, or not read for 24 hours. Send what is"
          + " missing, and replay this.";
  private static final String NOT_LOADED =
      "This item was in the table before its stream, and has changed without having been loaded."
          + " Replay this to count it as it was.";

  private final Piece piece;
  private final StreamSpec<?> stream;
  private final Work work;
  private final Map<String, ItemMark> stored = new HashMap<>();
  private final Map<String, ItemMark> moved = new TreeMap<>();
  private final List<Message> messages;
  private final List<InputRecord> records = new ArrayList<>();

  private TableItems(Piece piece, Work work) {
    this.piece = piece;
    this.stream = piece.stream();
    this.work = work;
    this.messages = new ArrayList<>(piece.messages());
  }

  /**
   * Moves the marks of the items that a piece changes, and returns the piece with the records that
   * keep each chain whole. A piece of another source comes back as it is.
   *
   * @param fresh the messages that are to be applied. Those that a load has counted are cleared.
   */
  static Piece follow(Piece piece, BitSet fresh, Work work) {
    return piece.messages().get(0).identity() instanceof Identity.InTable && !fresh.isEmpty()
        ? new TableItems(piece, work).follow(fresh)
        : piece;
  }

  private Piece follow(BitSet fresh) {
    Transaction transaction = work.transaction();
    List<String> keys = fresh.stream().mapToObj(this::keyOf).distinct().toList();
    (work.keeps(Rule.ITEM_MARKS_ARE_READ)
            ? transaction.get(keys)
            : transaction.snapshot().get(keys))
        .forEach((key, row) -> stored.put(key, ItemMark.of(Position.in(row))));
    Map<Integer, List<InputRecord>> opened =
        piece.records().stream().collect(Collectors.groupingBy(InputRecord::message));
    for (int i = 0; i < messages.size(); i++) {
      List<InputRecord> own = opened.getOrDefault(i, List.of());
      if (!fresh.get(i) || isLoaded(i)) {
        fresh.clear(i);
        records.addAll(own);
      } else {
        apply(i, own);
      }
    }
    moved.forEach(this::store);
    // No count rests on this offset, which all shards share. It is for the status, and for a close.
    int last = messages.size() - 1;
    transaction.put(
        Own.feed(Own.OFFSETS, place(last).table(), ""),
        new Position(place(last).sequence(), 0, messages.get(last).arrived()).encode());
    return new Piece(stream, messages, records, piece.condemned());
  }

  /**
   * Whether a load has read the item as this change, or a later one, has left it. Such a change is
   * dated before the scan, as far as their clocks agree.
   */
  private boolean isLoaded(int index) {
    String key = keyOf(index);
    ItemMark mark = moved.getOrDefault(key, stored.get(key));
    Change<Bytes> change = place(index).change();
    if (mark == null
        || !mark.ahead()
        || mark.digest().equals(ItemMark.digestOf(change.before()))
        || messages.get(index).arrived() > mark.arrived() + Message.SKEW_MILLIS
        || !work.keeps(Rule.LOADED_CHANGE_IS_SKIPPED)) {
      return false;
    }
    if (mark.digest().equals(ItemMark.digestOf(change.after()))) {
      moved.put(key, new ItemMark(mark.digest(), false, mark.arrived()));
    }
    return true;
  }

  private void apply(int index, List<InputRecord> own) {
    String key = keyOf(index);
    ItemMark mark = moved.getOrDefault(key, stored.get(key));
    Change<Bytes> change = place(index).change();
    Bytes before = change.before();
    Message message = messages.get(index);
    // A stream's times are whole seconds, so a change could lose a tie to the load before it.
    if (mark != null && mark.arrived() > message.arrived() && work.keeps(Rule.ITEM_ARRIVALS_RISE)) {
      message = message.arrivedAt(mark.arrived());
      messages.set(index, message);
    }
    moved.put(key, new ItemMark(ItemMark.digestOf(change.after()), false, message.arrived()));
    boolean ignored = change.kind() == Change.Kind.EXPIRE && stream.ignoresExpiry();
    if (mark == null && before != null && work.keeps(Rule.FIRST_CHANGE_BRINGS_ITEM)) {
      bring(index, before, ignored);
    }
    if (mark != null
        && !mark.digest().equals(ItemMark.digestOf(before))
        && work.keeps(Rule.MISSED_CHANGE_IS_TOLD)) {
      records.add(InputRecord.failed(index, message.data(), true, new Refusal(MISSED)));
    } else if (before == null && stream.takesChangesForLookup()) {
      load(index, change.item());
    } else if (!ignored) {
      records.addAll(own);
    }
  }

  /**
   * Adds the record of an item that a load will now pass over. A stream of inserts counts items
   * from before its time only if a load has been asked for.
   */
  private void bring(int index, Bytes item, boolean ignored) {
    if (stream.takesChanges()
        || Load.in(work.transaction().snapshot(), stream.storedName(), place(index).table())
            .isPresent()) {
      load(index, item);
    } else if (!ignored) {
      records.add(
          InputRecord.failed(index, loadRecord(stream, item), true, new Refusal(NOT_LOADED)));
    }
  }

  private void load(int index, Bytes item) {
    Message load =
        new Message(
            place(index),
            messages.get(index).arrived(),
            loadRecord(stream, item),
            Message.Form.OPENED);
    records.addAll(piece.alsoOpen(index, load, work.now()));
  }

  /** The record of an item that was in the table already. */
  static Bytes loadRecord(StreamSpec<?> stream, Bytes item) {
    Change.Kind kind = stream.takesChanges() ? Change.Kind.LOAD : Change.Kind.INSERT;
    return ChangeRecord.of(new Change<>(kind, null, item));
  }

  private void store(String key, ItemMark mark) {
    boolean gone = mark.digest().isEmpty();
    if (gone && !work.keeps(Rule.DELETED_ITEM_KEEPS_MARK)) {
      work.transaction().delete(key);
    } else {
      work.transaction()
          .put(key, mark.position().encode(), gone ? work.now() / 1000 + GONE_SECONDS : Item.NEVER);
    }
  }

  private Identity.InTable place(int index) {
    return (Identity.InTable) messages.get(index).identity();
  }

  private String keyOf(int index) {
    return ItemMark.key(stream.storedName(), place(index).table(), place(index).primaryKey());
  }
}
