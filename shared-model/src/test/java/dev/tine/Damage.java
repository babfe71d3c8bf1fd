package dev.tine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** Feeds a parser seeded corruptions of a good input. */
final class Damage {
  private Damage() {}

  /** The messages of the parser's refusals. Any other exception is the parser's fault. */
  static List<String> refusals(byte[] good, Consumer<byte[]> parser) {
    Random random = new Random(2);
    List<String> causes = new ArrayList<>();
    for (int round = 0; round < 3_000; round++) {
      byte[] bad = Arrays.copyOf(good, round % 4 == 0 ? random.nextInt(good.length) : good.length);
      for (int hits = round % 4; hits > 0; hits--) {
        bad[random.nextInt(bad.length)] =
            random.nextInt(4) == 0 ? (byte) random.nextInt() : good[random.nextInt(good.length)];
      }
      try {
        parser.accept(bad);
      } catch (IllegalArgumentException refusal) {
        causes.add(refusal.getMessage());
      }
    }
    return causes;
  }
}
