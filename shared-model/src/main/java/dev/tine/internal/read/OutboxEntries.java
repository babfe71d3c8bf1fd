package dev.tine.internal.read;

import dev.tine.internal.keys.Cursor;
import dev.tine.internal.ledger.Heads;
import dev.tine.internal.ledger.Ledger;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.store.Cell;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the committed entries of the outbox. */
public record OutboxEntries(Ledger ledger, Heads heads) {
  private static final int PAGE_ENTRIES = 500;
  private static final int PAGE_CHARS = 256 << 10;

  /** Some entries, and the cursor of the next page, which is null after the last. */
  public record Page(List<OutboxEntry> entries, @Nullable Cursor next) {}

  /** Those of these entries that exist. */
  public List<OutboxEntry> get(List<String> ids) {
    List<ItemKey> keys = ids.stream().map(id -> OutboxEntry.cell(ledger.addresses(), id)).toList();
    Map<ItemKey, Item> found = keys.isEmpty() ? Map.of() : ledger.store().get(keys);
    return keys.stream()
        .map(found::get)
        .filter(Objects::nonNull)
        .flatMap(item -> entryIn(item).stream())
        .toList();
  }

  Page page(@Nullable Cursor cursor) {
    if (cursor != null
        && !(cursor.first().matches("[0-7]") && cursor.second().matches("[0-9a-f]{34}"))) {
      throw Cursor.foreign(null);
    }
    List<OutboxEntry> entries = new ArrayList<>();
    int chars = 0;
    int first = cursor == null ? 0 : Integer.parseInt(cursor.first());
    for (int stripe = first; stripe < OutboxEntry.STRIPES; stripe++) {
      String partition = ledger.addresses().outbox(stripe);
      ItemKey after =
          cursor != null && stripe == first
              ? new ItemKey(Table.STATE, partition, cursor.second())
              : null;
      do {
        OrderedStore.Page page =
            ledger
                .store()
                .query(
                    Table.STATE, partition, Addresses.FIRST, Addresses.LAST, after, PAGE_ENTRIES);
        for (Item item : page.items()) {
          for (OutboxEntry entry : entryIn(item).stream().toList()) {
            entries.add(entry);
            chars += entry.keyJson().length() + entry.valueJson().length();
          }
          if (entries.size() == PAGE_ENTRIES || chars > PAGE_CHARS) {
            return new Page(entries, new Cursor(Integer.toString(stripe), item.key().sort()));
          }
        }
        after = page.next();
      } while (after != null);
    }
    return new Page(entries, null);
  }

  private Optional<OutboxEntry> entryIn(Item item) {
    return Optional.ofNullable(heads.committedValue((Cell) item))
        .map(value -> OutboxEntry.decode(item.key(), value));
  }
}
