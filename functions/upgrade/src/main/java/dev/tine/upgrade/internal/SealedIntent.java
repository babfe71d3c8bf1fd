package dev.tine.upgrade.internal;

import dev.tine.internal.TineException;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A txid of the old release that owns its receipts, and has perhaps changed cells that keep no
 * previous value. So it has to be finished, and it says what each of its cells must hold.
 *
 * @param epoch the version that it gives its cells
 */
record SealedIntent(long epoch, long records, List<Write> writes) {
  private static final int SLICE = 200;

  record Write(ItemKey key, @Nullable Value value, long expires) {}

  /** The intent that a lane's head points to. */
  static SealedIntent read(Store table, String topology, int lane, Attributes head) {
    long epoch = head.number("intentEpoch");
    String stem = HexFormat.of().toHexDigits(epoch) + "#" + head.text("intent") + "#";
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(head.bytes("inline").array());
    for (int number = 0; number < head.count("parts"); number++) {
      ItemKey key = new ItemKey(Table.STATE, topology + "#intent#" + lane, stem + number);
      Item part = table.get(List.of(key)).get(key);
      if (part == null) {
        throw new TineException(
            TineException.Kind.CONFLICT,
            ("Lane %s points to an intent that is missing from the table, so the upgrade has stopped."
                    + " Restore both tables, whole, to one time.")
                .formatted(lane));
      }
      bytes.writeBytes(part.attributes().bytes("bytes").array());
    }
    return decode(epoch, new ByteReader(bytes.toByteArray()));
  }

  /** Writes the cells that it has not written yet, but for those that nobody will read. */
  void write(OldManifest manifest, OldStores stores, long txid) {
    List<Write> home = new ArrayList<>(writes);
    for (OldGeneration generation : manifest.generations().values()) {
      if (!generation.store().isEmpty()) {
        String cells = generation.cells(manifest.topology());
        Predicate<Write> isOwn = write -> write.key().partition().startsWith(cells);
        List<Write> own = writes.stream().filter(isOwn).toList();
        home.removeIf(isOwn);
        if (!own.isEmpty() && stores.isCopied(generation)) {
          write(stores.cells(generation), own, txid);
        }
      }
    }
    write(stores.home(), home, txid);
  }

  private void write(Store store, List<Write> all, long txid) {
    for (int from = 0; from < all.size(); from += SLICE) {
      List<Write> slice = all.subList(from, Math.min(all.size(), from + SLICE));
      List<Store.Put> puts;
      do {
        Map<ItemKey, Item> found = store.get(slice.stream().map(Write::key).toList());
        puts = new ArrayList<>();
        for (Write write : slice) {
          Item old = found.get(write.key());
          if (old == null || old.version() < epoch) {
            Attributes cell = OldItems.cell(txid, write.value(), write.expires());
            puts.add(Store.Put.replacing(old, new Item(write.key(), epoch, cell)));
          }
        }
      } while (!puts.isEmpty() && !store.put(puts).isEmpty());
    }
  }

  private static SealedIntent decode(long epoch, ByteReader in) {
    in.requireForm(1, "A sealed intent");
    long records = in.number();
    in.number(); // The dead letters that it makes and resolves, which the copy counts itself
    in.number();
    ItemKey key = new ItemKey(Table.STATE, "", "");
    for (int receipts = in.count(); receipts > 0; receipts--) {
      key = after(key, in);
      in.number(); // When the receipt expires
    }
    List<Write> writes = new ArrayList<>();
    while (in.hasMore()) {
      key = after(key, in);
      in.number(); // The kind of cell
      writes.add(new Write(key, in.value(), in.number()));
    }
    return new SealedIntent(epoch, records, writes);
  }

  private static ItemKey after(ItemKey before, ByteReader in) {
    return new ItemKey(
        Table.STATE,
        before.partition().substring(0, in.count()) + in.text(),
        before.sort().substring(0, in.count()) + in.text());
  }
}
