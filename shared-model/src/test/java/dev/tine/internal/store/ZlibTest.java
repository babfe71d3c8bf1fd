package dev.tine.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZlibTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 255, 256, 512, 513, 70_000})
  void bytesOfAnySizeMakeAStreamThatZlibReads(int size) throws IOException {
    byte[] plain = new byte[size];
    Arrays.fill(plain, (byte) 'a');
    byte[] packed = Zlib.deflate(plain, Zlib.FEW_ROWS);
    assertThat(packed.length < size).isEqualTo(size > Zlib.FEW_ROWS);
    assertThat(Zlib.inflate(packed, 0, packed.length)).isEqualTo(plain);
    try (InputStream zlib = new InflaterInputStream(new ByteArrayInputStream(packed))) {
      assertThat(zlib.readAllBytes()).isEqualTo(plain);
    }
  }

  @Test
  void aCompressedStreamThatIsCutShortAnywhereIsDamaged() {
    byte[] packed = Zlib.deflate(Bytes.of("some rows, ".repeat(2_000)).array(), Zlib.FEW_ROWS);
    for (int at = 0; at < packed.length; at++) {
      byte[] cut = Arrays.copyOf(packed, at);
      assertThatIllegalArgumentException().isThrownBy(() -> Zlib.inflate(cut, 0, packed.length));
      assertThatIllegalArgumentException().isThrownBy(() -> Zlib.inflate(cut, packed.length, 20));
    }
  }

  @Test
  void damageToAnyByteOfAStoredBlockIsNoticed() {
    byte[] packed = Zlib.deflate(Bytes.of("some rows").array(), Zlib.FEW_ROWS);
    for (int at = 0; at < packed.length; at++) {
      byte[] damaged = packed.clone();
      damaged[at] ^= 2;
      int cut = at;
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Zlib.inflate(damaged, 0, damaged.length));
      assertThatIllegalArgumentException().isThrownBy(() -> Zlib.inflate(packed, 0, cut));
    }
  }
}
