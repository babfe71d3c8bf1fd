package dev.tine.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.TineException;
import dev.tine.rig.Rig;
import dev.tine.rig.Seeded;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ItemFormatTest {
  private final Seeded any = new Seeded(1);

  @Test
  void everyItemComesBackFromItsAttributesAndFromItsBytes() {
    for (int i = 0; i < 2_000; i++) {
      Item item = item();
      assertThat(ItemFormat.decode(item.key().table(), ItemFormat.encode(item))).isEqualTo(item);
      assertThat(ItemBytes.decode(item.key(), ItemBytes.encode(item))).isEqualTo(item);
    }
  }

  @Test
  void anAttributeOfAnotherTypeIsRefusedWithTheItemsKey() {
    Item item = new Item(any.key(Table.STATE), 1, new Attributes().with("n", 1).with("s", "text"));
    List<Function<Attributes, Object>> misreadings =
        List.of(in -> in.text("n"), in -> in.number("s"), in -> in.bytes("s"));

    for (Function<Attributes, Object> parser : misreadings) {
      Rig.assertStops(
          () -> ItemFormat.parse(item, parser),
          TineException.Kind.CONFLICT,
          item.key().partition(),
          "Only Tine may write");
    }
  }

  @Test
  void anItemThatSomethingElseWroteIsRefused() {
    Rig.assertStops(
        () -> ItemFormat.decode(Table.STATE, Map.of("pk", "p", "sk", "s", "val", BigDecimal.TEN)),
        TineException.Kind.CONFLICT,
        "no version");
  }

  private Item item() {
    return new Item(
        any.key(Table.STATE),
        1 + any.number() / 2,
        new Attributes().with("n", any.number()).with("s", any.text()).with("b", any.bytes()));
  }
}
