package dev.tine.upgrade.internal;

import dev.tine.internal.catalog.StoredTrigger;
import dev.tine.internal.catalog.SubjectPart;
import dev.tine.internal.outbox.Entries;
import dev.tine.internal.records.Issued;
import dev.tine.internal.records.OutboxEntry;
import dev.tine.internal.state.StateSpec;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Value;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** Turns an old outbox entry into a key's first entry, with the record of what it has issued. */
record OldOutbox(Lanes lanes) {
  private static final Pattern FIELD_NAME = Pattern.compile("\"[^\"]*\":");
  private static final Pattern NUMBER =
      Pattern.compile("\"?-?[0-9]+(\\.[0-9]+)?([eE][-+]?[0-9]+)?\"?");

  void read(Item cell, Page page) {
    Value value = lanes.value(cell);
    if (value == null) {
      return;
    }
    ByteReader in = new ByteReader(value.bytes().array());
    in.requireForm(1, "An entry of the outbox");
    String name = in.text();
    String stateName = in.text();
    String key = in.text();
    String keyJson = in.text();
    String total = in.text();
    boolean delivered = in.flag();

    Optional<StateSpec<?, ?, ?>> declared = page.plan().findState(stateName);
    Optional<StateSpec<?, ?, ?>> state = declared.filter(one -> fits(one, key));
    String subject = state.map(one -> one.rules().subjectOf(key)).orElse("");
    long expires = state.map(one -> Entries.expiry(one, key, page.now)).orElse(Item.NEVER);
    String id = OldItems.stem(cell.key());
    boolean billed = page.plan().billed().stream().anyMatch(one -> one.name().equals(name));
    long close = billed ? OutboxEntry.EARLIER_CLOSE : 0;
    page.add(
        new Fact.Entry(
            new OutboxEntry(id, name, subject, keyJson, total, total, false, close, 0, delivered),
            key,
            expires));
    // A billed key outlives its retention until a close, which would issue its whole total again.
    page.add(
        Issued.key(name, key),
        new Issued(1, true, isAdditive(total), subject, keyJson, total).encode(),
        billed ? Item.NEVER : expires);

    // An erase finds entries by the catalog, which will list only the names that are declared.
    if (page.plan().triggers().stream().noneMatch(trigger -> trigger.name().equals(name))) {
      page.catalog.triggers.putIfAbsent(
          name,
          new StoredTrigger(
              stateName,
              !billed,
              false,
              0,
              declared.flatMap(SubjectPart::of).stream().toList(),
              "",
              false));
    }
  }

  /** The outbox keeps keys of the shape that a state had before it was rebuilt with another. */
  private static boolean fits(StateSpec<?, ?, ?> state, String key) {
    try {
      var unused = state.keys().decode(key);
      return state.keys().fits(key);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return false;
    }
  }

  /** Whether some JSON is a number, or an object of those. A decimal is spelled as text. */
  private static boolean isAdditive(String json) {
    return Arrays.stream(
            FIELD_NAME.matcher(json).replaceAll("").replaceAll("[{}]", "").split(",", -1))
        .allMatch(part -> NUMBER.matcher(part).matches());
  }
}
