package dev.tine.upgrade.internal;

import dev.tine.internal.keys.KeyText;
import dev.tine.internal.records.DeadLetter;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Store;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the pending dead letters among some old items. One that is resolved has a receipt. */
final class OldLetters {
  private final String topology;
  private final Store table;
  private final Lanes lanes;
  private final Pattern listings;
  private final Map<ItemKey, Item> receipts;

  OldLetters(String topology, Store table, Lanes lanes, List<Item> items) {
    this.topology = topology;
    this.table = table;
    this.lanes = lanes;
    this.listings = Pattern.compile(Pattern.quote(topology) + "#dead(#s[1-8])?");
    List<ItemKey> keys = items.stream().filter(this::isListing).map(this::receiptOf).toList();
    this.receipts = keys.isEmpty() ? Map.of() : table.get(keys);
  }

  void read(Item cell, Page page) {
    if (!isListing(cell)) {
      return;
    }
    String id = cell.key().sort();
    int lane = Integer.parseInt(id, 0, 2, 10);
    Value listing = lanes.value(cell, lane);
    Item receipt = receipts.get(receiptOf(cell));
    if (listing == null || (receipt != null && lanes.position(receipt).isPresent())) {
      return;
    }
    ByteReader in = new ByteReader(listing.bytes().array());
    DeadLetter letter =
        new DeadLetter(
            id,
            in.text(),
            in.text(),
            in.text(),
            in.number(),
            in.flag(),
            in.count(),
            new Bytes(in.bytes()));
    page.add(
        dataOf(letter, lane)
            .map(data -> new Fact.Letter(letter, data))
            .orElseGet(() -> new Fact.Letter(emptied(letter), Bytes.EMPTY)));
  }

  private Optional<Bytes> dataOf(DeadLetter letter, int lane) {
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    data.writeBytes(letter.start().array());
    for (int part = 1; data.size() < letter.size(); part++) {
      ItemKey key =
          new ItemKey(Table.STATE, topology + "#dead#" + letter.id(), Integer.toString(part));
      Item cell = table.get(List.of(key)).get(key);
      Value value = cell == null ? null : lanes.value(cell, lane);
      if (value == null) {
        return Optional.empty();
      }
      data.writeBytes(value.bytes().array());
    }
    return Optional.of(new Bytes(data.toByteArray()));
  }

  /** A replay of its first bytes alone could count something that was never sent. */
  private static DeadLetter emptied(DeadLetter letter) {
    return new DeadLetter(
        letter.id(),
        letter.stream(),
        letter.source(),
        "Its bytes were missing from the table at the upgrade, so it can only be discarded.",
        letter.arrived(),
        letter.opened(),
        0,
        Bytes.EMPTY);
  }

  private boolean isListing(Item item) {
    return listings.matcher(item.key().partition()).matches();
  }

  private ItemKey receiptOf(Item listing) {
    return new ItemKey(
        Table.RECEIPTS, topology + "#replay##" + KeyText.part(listing.key().sort()), "-");
  }
}
