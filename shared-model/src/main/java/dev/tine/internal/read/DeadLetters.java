package dev.tine.internal.read;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.keys.Cursor;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.ledger.Ledger;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the pending dead letters: committed, and neither replayed nor discarded. */
public record DeadLetters(Ledger ledger, Heads heads) {
  /**
   * Some dead letters in the order of their ids, and the cursor of the next page, which is null
   * after the last.
   */
  public record Page(List<DeadLetter> letters, @Nullable Cursor next) {}

  /** A dead letter with all its bytes. */
  public record Whole(DeadLetter letter, Bytes data) {}

  /** Those of these dead letters that are pending, in the order given. */
  public List<DeadLetter> pending(Collection<String> ids) {
    List<ItemKey> keys =
        ids.stream()
            .distinct()
            .filter(DeadLetter::isId)
            .map(id -> DeadLetter.listing(addresses(), id))
            .toList();
    Map<ItemKey, Item> found = ledger.store().get(keys);
    return unresolved(keys.stream().map(found::get).filter(Objects::nonNull).toList());
  }

  /** A dead letter's original bytes, or null if it has been resolved since it was listed. */
  public @Nullable Bytes data(DeadLetter letter) {
    List<ItemKey> keys = letter.keys(addresses());
    List<ItemKey> parts = keys.subList(1, keys.size());
    Map<ItemKey, Item> found = parts.isEmpty() ? Map.of() : ledger.store().get(parts);
    ByteBuffer data = ByteBuffer.allocate(letter.size()).put(letter.start().array());
    for (ItemKey key : parts) {
      if (found.get(key) instanceof Cell cell && cell.value() != null) {
        data.put(cell.value().bytes().array());
      } else if (new DeadLetters(ledger, ledger.read(heads))
          .pending(Set.of(letter.id()))
          .isEmpty()) {
        return null;
      } else {
        throw new TineException(
            Kind.CONFLICT,
            "Part of dead letter %s is missing from the table. It can only be discarded."
                .formatted(letter.id()));
      }
    }
    return new Bytes(data.array());
  }

  /** A page of the committed dead letters that are stored, also if they have been resolved. */
  public Page stored(@Nullable Cursor cursor) {
    return page(cursor, this::committed);
  }

  Page page(@Nullable Cursor cursor) {
    return page(cursor, this::unresolved);
  }

  private Page page(@Nullable Cursor cursor, Function<List<Item>, List<DeadLetter>> letters) {
    if (cursor != null && !DeadLetter.isId(cursor.second())) {
      throw Cursor.foreign(null);
    }
    NavigableMap<String, Item> listed = new TreeMap<>();
    // The page is complete up to the least id at which the listing of any partition was cut.
    String end = Addresses.LAST;
    int limit = Limits.DEAD_LETTERS_PER_REQUEST;
    for (String partition : DeadLetter.partitions(addresses())) {
      ItemKey after = cursor == null ? null : new ItemKey(Table.STATE, partition, cursor.second());
      OrderedStore.Page page =
          ledger.store().query(Table.STATE, partition, Addresses.FIRST, end, after, limit);
      page.items().forEach(item -> listed.put(item.key().sort(), item));
      ItemKey next = page.next();
      end = next == null ? end : next.sort();
      limit = Limits.DEAD_LETTERS_PER_REQUEST / 4;
    }
    List<Item> items = List.copyOf(listed.headMap(end, true).values());
    if (items.size() > Limits.DEAD_LETTERS_PER_REQUEST) {
      items = items.subList(0, Limits.DEAD_LETTERS_PER_REQUEST);
      end = items.get(items.size() - 1).key().sort();
    }
    return new Page(
        letters.apply(items), end.equals(Addresses.LAST) ? null : new Cursor("dead", end));
  }

  Whole whole(String id) {
    for (DeadLetter letter : pending(Set.of(id))) {
      Bytes data = data(letter);
      if (data != null) {
        return new Whole(letter, data);
      }
    }
    throw new TineException(Kind.NOT_FOUND, "No dead letter with the id '" + id + "' is pending.");
  }

  /**
   * The receipt decides whether a letter is resolved, because a late write can bring back its
   * deleted cell.
   */
  private List<DeadLetter> unresolved(List<Item> listings) {
    Map<ItemKey, DeadLetter> byReceipt = new LinkedHashMap<>();
    committed(listings)
        .forEach(letter -> byReceipt.put(addresses().replayReceipt(letter.id()), letter));
    for (Item item : ledger.store().get(List.copyOf(byReceipt.keySet())).values()) {
      Receipt receipt = (Receipt) item;

      if (receipt.position() != null && heads.hasCommitted(receipt.owner())) {
        byReceipt.remove(item.key());
      }
    }
    return List.copyOf(byReceipt.values());
  }

  private List<DeadLetter> committed(List<Item> listings) {
    List<DeadLetter> letters = new ArrayList<>();
    for (Item item : listings) {
      String id = item.key().sort();
      // A txid that is newer than the letter may be that of an erase which was undone.
      Value value = heads.committedValue((Cell) item, DeadLetter.laneOf(id));
      if (value != null) {
        letters.add(DeadLetter.decode(id, value));
      }
    }
    return letters;
  }

  private Addresses addresses() {
    return ledger.plan().addresses();
  }
}
