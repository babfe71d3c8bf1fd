package dev.tine.internal.read;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.json.Json;
import dev.tine.internal.state.Layout;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Receipt;
import dev.tine.internal.store.Table;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Reads the pending dead letters: committed, and neither replayed nor discarded. */
public record DeadLetters(Ledger ledger, Lanes lanes) {
  private static final int SHOWN_BYTES = 1 << 20;

  /** Those of these dead letters that are pending, in the order given. */
  public List<DeadLetter> pending(Collection<String> ids) {
    List<ItemKey> keys =
        ids.stream()
            .distinct()
            .filter(DeadLetter::isId)
            .map(id -> DeadLetter.listing(layout(), id))
            .toList();
    Map<ItemKey, Item> found = ledger.store().get(keys);
    return unresolved(keys.stream().map(found::get).filter(Objects::nonNull).toList());
  }

  /** A dead letter's original bytes, or null if it has been resolved since it was listed. */
  public @Nullable Bytes data(DeadLetter letter) {
    List<ItemKey> keys = letter.keys(layout());
    List<ItemKey> parts = keys.subList(1, keys.size());
    Map<ItemKey, Item> found = parts.isEmpty() ? Map.of() : ledger.store().get(parts);
    ByteBuffer data = ByteBuffer.allocate(letter.size()).put(letter.start().array());
    for (ItemKey key : parts) {
      if (found.get(key) instanceof Cell cell && cell.value() != null) {
        data.put(cell.value().bytes().array());
      } else if (new DeadLetters(ledger, ledger.read(lanes))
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

  String page(@Nullable Cursor cursor) {
    if (cursor != null && !DeadLetter.isId(cursor.second())) {
      throw Cursor.foreign(null);
    }
    OrderedStore.Page page =
        ledger
            .store()
            .query(
                Table.STATE,
                layout().deadLetters(),
                Layout.FIRST,
                Layout.LAST,
                cursor == null ? null : DeadLetter.listing(layout(), cursor.second()),
                Limits.DEAD_LETTERS_PER_REQUEST);
    StringJoiner items = new StringJoiner(",");
    unresolved(page.items()).forEach(letter -> items.add(Json.write(fields(letter))));
    ItemKey next = page.next();
    return Replies.page(items, next == null ? null : new Cursor("dead", next.sort()));
  }

  String show(String id, int offset) {
    for (DeadLetter letter : pending(Set.of(id))) {
      if (offset < 0 || offset > letter.size()) {
        throw new IllegalArgumentException("The offset is from 0 to " + letter.size() + ".");
      }
      Bytes data = data(letter);
      if (data != null) {
        Map<String, @Nullable Object> fields = fields(letter);
        fields.put(
            "data", Base64.getEncoder().encodeToString(data.slice(offset, SHOWN_BYTES).array()));
        return Json.write(fields);
      }
    }
    throw new TineException(Kind.NOT_FOUND, "No dead letter with the id '" + id + "' is pending.");
  }

  /** The receipt decides, not the cell: a late write can bring back a cell that was deleted. */
  private List<DeadLetter> unresolved(List<Item> listings) {
    Map<ItemKey, DeadLetter> byReceipt = new LinkedHashMap<>();
    for (Item item : listings) {
      String id = item.key().sort();
      if (item instanceof Cell cell
          && cell.value() != null
          && cell.txid() <= lanes.committed(DeadLetter.laneOf(id))) {
        byReceipt.put(layout().replayReceipt(id), DeadLetter.decode(id, cell.value()));
      }
    }
    for (Item item : ledger.store().get(List.copyOf(byReceipt.keySet())).values()) {
      Receipt receipt = (Receipt) item;
      Receipt.Owner owner = receipt.owner();
      if (receipt.position() != null
          && (owner == null || owner.txid() <= lanes.committed(owner.lane()))) {
        byReceipt.remove(item.key());
      }
    }
    return List.copyOf(byReceipt.values());
  }

  private static Map<String, @Nullable Object> fields(DeadLetter letter) {
    return Replies.fields(
        "id", letter.id(),
        "stream", letter.stream(),
        "source", letter.source(),
        "cause", letter.cause(),
        "arrived", Instant.ofEpochMilli(letter.arrived()).toString(),
        "size", letter.size(),
        "preview", letter.start().toString());
  }

  private Layout layout() {
    return ledger.plan().layout();
  }
}
