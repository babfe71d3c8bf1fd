package dev.tine.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.store.ItemKey;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class KeyShapeTest {
  private static final int[] POINTS = {
    0, 1, ' ', '!', '"', '#', '$', '%', '0', '2', '3', 'a', '~', 0x7f, 0xe9, 0xd7ff, 0xe000, 0xffff,
    0x10000, 0x1f642, 0x10ffff
  };

  record Key(String first, long number, String last) {}

  enum Plan {
    FREE,
    PAID {}
  }

  record Every(Plan plan, boolean flag, int count, UUID id, LocalDate day, YearMonth month) {}

  private final KeyShape<Key> shape = KeyShape.of(Key.class);
  private final SplittableRandom random = new SplittableRandom(11);

  @Test
  void encodedKeysSortAsTheirPartsDoAndSoNeverCollide() {
    Comparator<String> utf8 =
        (a, b) -> Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8));
    Comparator<Key> byParts =
        Comparator.comparing(Key::first, utf8)
            .thenComparingLong(Key::number)
            .thenComparing(Key::last, utf8);
    for (int i = 0; i < 100_000; i++) {
      Key left = key();
      Key right =
          new Key(
              either(left.first(), text()),
              either(left.number(), number()),
              either(left.last(), text()));
      int expected = Integer.signum(byParts.compare(left, right));

      assertThat(Integer.signum(utf8.compare(shape.encode(left), shape.encode(right))))
          .isEqualTo(expected);
      assertThat(Integer.signum(ItemKey.compare(shape.encode(left), shape.encode(right))))
          .isEqualTo(expected);
    }
  }

  @Test
  void aKeyComesBackFromItsEncodingAndFromItsTexts() {
    for (int i = 0; i < 20_000; i++) {
      Key key = key();
      String encoded = shape.encode(key);

      assertThat(shape.decode(new String(encoded.getBytes(UTF_8), UTF_8))).isEqualTo(key);
      assertThat(shape.prefix(shape.texts(encoded))).isEqualTo(encoded);
    }
  }

  @Test
  void aPrefixSpansItsOwnKeysAndNoOthers() {
    for (int i = 0; i < 50_000; i++) {
      Key key = key();
      String first = either(key.first(), text());
      String prefix = shape.prefix(List.of(first));
      String encoded = shape.encode(key);

      assertThat(
              ItemKey.compare(prefix, encoded) <= 0
                  && ItemKey.compare(encoded, KeyText.past(prefix)) < 0)
          .isEqualTo(first.equals(key.first()));
    }
  }

  @Test
  void everyKindOfPartHasAFixedStoredForm() {
    KeyShape<Every> every = KeyShape.of(Every.class);
    Every key =
        new Every(
            Plan.PAID, true, 200, new UUID(0, 1), LocalDate.of(2026, 3, 1), YearMonth.of(2026, 3));
    String stored = "PAID#true#c200#00000000-0000-0000-0000-000000000001#2026-03-01#2026-03#";

    assertThat(every.encode(key)).isEqualTo(stored);
    assertThat(every.decode(stored)).isEqualTo(key);
    assertThat(shape.encode(new Key("a b#", -1, ""))).isEqualTo("a$20b$23#-9223372036854775807##");
  }

  @Test
  void whatCannotBeStoredIsRefused() {
    assertThatThrownBy(() -> shape.encode(new Key("\ud83d", 0, "")))
        .hasMessageContaining("surrogate");
    assertThatThrownBy(() -> shape.encode(new Key("a", 0, null)))
        .hasMessageContaining("last is null");
    assertThatThrownBy(() -> KeyShape.of(LocalDate.class).encode(LocalDate.of(10_000, 1, 1)))
        .hasMessageContaining("years 0 to 9999");
    assertThatThrownBy(() -> KeyShape.of(Double.class))
        .hasMessageContaining("java.lang.Double cannot");
  }

  private Key key() {
    return new Key(text(), number(), text());
  }

  private <T> T either(T one, T other) {
    return random.nextBoolean() ? one : other;
  }

  private long number() {
    return random.nextInt(20) == 0
        ? either(Long.MIN_VALUE, Long.MAX_VALUE)
        : random.nextLong() >> random.nextInt(64);
  }

  private String text() {
    int[] points = random.ints(random.nextInt(4), 0, POINTS.length).map(i -> POINTS[i]).toArray();
    return new String(points, 0, points.length);
  }
}
