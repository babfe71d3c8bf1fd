package dev.tine.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tine.internal.TineException;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class ItemBytesTest {
  private static final ItemKey KEY = new ItemKey(Table.STATE, "p", "s");
  private static final Item CELL =
      new Item(KEY, 3, new Attributes().with("t", "cell").with("tx", 2).with("val", 42));

  @Test
  void theStoredFormStaysReadable() {
    String stored =
        "01"
            + "02706b000170"
            + "02736b000173"
            + "03766572010133"
            + "0174000463656c6c"
            + "027478010132"
            + "0376616c01023432";

    assertThat(ItemBytes.decode(KEY, HexFormat.of().parseHex(stored))).isEqualTo(CELL);
  }

  @Test
  void bytesThatAreNotTheItemOfTheirKeyAreAConflict() {
    byte[] bytes = ItemBytes.encode(CELL);

    assertThatExceptionOfType(TineException.class)
        .isThrownBy(() -> ItemBytes.decode(new ItemKey(Table.STATE, "p", "t"), bytes));
    assertThatExceptionOfType(TineException.class)
        .isThrownBy(() -> ItemBytes.decode(KEY, Arrays.copyOf(bytes, bytes.length - 1)));
    assertThatExceptionOfType(TineException.class)
        .isThrownBy(() -> ItemBytes.decode(KEY, Bytes.of("42").array()));
  }
}
