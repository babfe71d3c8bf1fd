package dev.tine.internal.sim;

import java.util.List;
import java.util.SplittableRandom;

/** The one source of chance in a schedule. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    this.random = new SplittableRandom(seed);
  }

  long seed() {
    return random.nextLong();
  }

  boolean percent(int chance) {
    return chance > 0 && random.nextInt(100) < chance;
  }

  /** Both ends are included. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  int oneOf(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Removes any one element. The order of the others changes. */
  <T> T take(List<T> choices) {
    int last = choices.size() - 1;
    T taken = choices.set(random.nextInt(choices.size()), choices.get(last));
    choices.remove(last);
    return taken;
  }
}
