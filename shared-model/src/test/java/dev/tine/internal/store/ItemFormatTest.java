package dev.tine.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.TineException;
import dev.tine.rig.Rig;
import dev.tine.rig.Seeded;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ItemFormatTest {
  private final Seeded any = new Seeded(1);

  @Test
  void everyItemComesBackFromItsAttributes() {
    for (int i = 0; i < 5_000; i++) {
      Item item = item(i);
      assertThat(ItemFormat.decode(item.key().table(), ItemFormat.encode(item))).isEqualTo(item);
    }
  }

  @Test
  void anAttributeOfAnotherTypeIsRefusedWithTheItemsKey() {
    for (int i = 0; i < 200; i++) {
      Item item = item(i);
      Map<String, Object> attributes = ItemFormat.encode(item);
      for (String name : attributes.keySet()) {
        // These say that something is so by being there, or may be of either type.
        if (Set.of("pk", "sk", "sealed", "val", "prev").contains(name)) {
          continue;
        }
        Map<String, Object> changed = new TreeMap<>(attributes);
        changed.put(name, attributes.get(name) instanceof String ? BigDecimal.ONE : "1");
        Rig.assertStops(
            () -> ItemFormat.decode(item.key().table(), changed),
            TineException.Kind.CONFLICT,
            item.key().partition(),
            "Only Tine may write");
      }
    }
  }

  @Test
  void anItemThatSomethingElseWroteIsRefused() {
    Rig.assertStops(
        () -> ItemFormat.decode(Table.STATE, Map.of("pk", "p", "sk", "s", "val", BigDecimal.TEN)),
        TineException.Kind.CONFLICT,
        "no version");
    Rig.assertStops(
        () -> ItemFormat.decode(Table.STATE, Map.of("pk", "p", "sk", "s", "ver", BigDecimal.ONE)),
        TineException.Kind.CONFLICT,
        "type is unknown");
  }

  private Item item(int kind) {
    ItemKey key = any.key(Table.STATE);
    long version = 1 + any.number() / 2;
    return switch (kind % 7) {
      case 0 ->
          new Cell(
              key, version, any.number(), any.value(), any.number(), any.value(), any.number());
      case 1 ->
          new Receipt(
              any.key(Table.RECEIPTS),
              version,
              position(),
              position(),
              any.coin() ? null : new Receipt.Owner(any.under(64), version, any.number()),
              any.number());
      case 2 ->
          new Head(
              key,
              version,
              any.number(),
              any.text(),
              any.number(),
              any.text(),
              any.coin()
                  ? null
                  : new Head.OpenIntent(
                      "id", any.number(), any.under(3), any.bytes(), any.coin(), any.number()),
              new Head.Totals(any.number(), any.number(), any.number()),
              new Head.Notes(
                  any.number(), any.coin() ? List.of() : List.of((int) any.number(), -1)),
              any.number());
      case 4 -> new LaneQueue(key, version);
      case 5 ->
          new Hold(
              key,
              version,
              any.text(),
              any.text(),
              any.number(),
              any.coin(),
              any.number(),
              any.text(),
              any.number());
      case 3 -> new IntentPart(key, any.bytes());
      default ->
          new Manifest(
              key,
              version,
              Manifest.FIRST_FORMAT,
              any.under(65),
              Map.of(
                  "state-" + any.under(9),
                  new Manifest.StateEntry(
                      Map.of("key", any.text()), Map.of(1 + any.under(20), any.text()))));
    };
  }

  private Receipt.Position position() {
    return any.coin() ? null : new Receipt.Position(any.text(), any.under(3), any.number());
  }
}
