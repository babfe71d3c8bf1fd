package dev.tine.rig;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Table;
import dev.tine.internal.store.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded inputs for property tests, which favour the edges. */
public final class Seeded {
  private static final List<String> LETTERS =
      List.of("a", "b", "#", "$", "/", " ", "\0", "é", "\uFFFD", "😀", "😁");

  private final SplittableRandom random;

  public Seeded(long seed) {
    random = new SplittableRandom(seed);
  }

  public int under(int bound) {
    return random.nextInt(bound);
  }

  public boolean coin() {
    return random.nextBoolean();
  }

  /** A number from 0, of any length. */
  public long number() {
    return under(8) == 0 ? 0 : random.nextLong() >>> (1 + under(63));
  }

  public String text() {
    StringBuilder text = new StringBuilder();
    for (int left = under(6); left > 0; left--) {
      text.append(LETTERS.get(under(LETTERS.size())));
    }
    return text.toString();
  }

  public Bytes bytes() {
    byte[] bytes = new byte[under(coin() ? 4 : 600)];
    random.nextBytes(bytes);
    return new Bytes(bytes);
  }

  public ItemKey key(Table table) {
    return new ItemKey(table, "p" + text(), "s" + text());
  }

  /** A value, or null. */
  public Value value() {
    return switch (under(3)) {
      case 0 -> null;
      case 1 -> new Value(bytes(), 1 + under(3), false);
      default -> {
        BigDecimal number = BigDecimal.valueOf(coin() ? number() : -number(), under(20));
        yield new Value(Bytes.of(number.stripTrailingZeros().toPlainString()), 1 + under(3), true);
      }
    };
  }
}
