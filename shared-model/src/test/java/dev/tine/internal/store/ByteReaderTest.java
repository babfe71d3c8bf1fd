package dev.tine.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.rig.Seeded;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ByteReaderTest {
  private final Seeded any = new Seeded(2);

  @Test
  void readsWhatWasWrittenAndRefusesItCutShort() {
    for (int i = 0; i < 2_000; i++) {
      long number = any.coin() ? any.number() : -any.number();
      String text = any.text();
      Value value = any.value();
      byte[] bytes = new ByteWriter().number(number).text(text).value(value).toByteArray();

      assertThat(readAll(bytes)).containsExactly(number, text, value, false);
      assertThatThrownBy(() -> readAll(Arrays.copyOf(bytes, any.under(bytes.length))))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("damaged");
    }
  }

  @Test
  void aLengthPastTheEndIsRefusedBeforeAnythingIsAllocated() {
    for (long length : new long[] {1, Integer.MAX_VALUE, 1L << 31, -1}) {
      ByteReader in = new ByteReader(new ByteWriter().number(length).toByteArray());
      assertThatThrownBy(in::bytes).isInstanceOf(IllegalArgumentException.class);
    }
  }

  private static List<Object> readAll(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    return Arrays.asList(in.number(), in.text(), in.value(), in.hasMore());
  }
}
