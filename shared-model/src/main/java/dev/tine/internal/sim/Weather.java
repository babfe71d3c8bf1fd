package dev.tine.internal.sim;

import dev.tine.internal.log.Tuning;

/**
 * How often each thing goes wrong, in chances in a hundred. Each schedule has its own, as some bugs
 * hide behind other faults.
 *
 * @param crowded whether many writers are at work on many sources, so that they commit in groups
 * @param rivals that something comes before a write that writers race for
 * @param arrivals that a late write arrives before a request
 * @param delays that seconds pass between two turns, or in a short sleep
 */
record Weather(
    boolean crowded,
    int failures,
    int deaths,
    int skews,
    int wakings,
    int arrivals,
    int queries,
    int rivals,
    int shortPages,
    int delays) {
  static Weather any(Dice dice) {
    boolean crowded = dice.percent(25);
    return new Weather(
        crowded,
        dice.oneOf(0, 0, 3, 10, 25),
        crowded ? dice.oneOf(0, 10) : dice.oneOf(0, 0, 10, 30, 50),
        dice.oneOf(0, 0, 20, 60),
        crowded ? 55 : dice.oneOf(5, 15, 30, 60),
        dice.oneOf(1, 4, 15),
        dice.oneOf(0, 20, 40),
        crowded ? 90 : dice.oneOf(0, 10, 40, 70),
        dice.oneOf(0, 10, 50),
        dice.oneOf(0, 3, 25));
  }

  /** Mostly such sizes that a few records make the ring lap, and runs merge and go. */
  Tuning anyTuning(Dice dice) {
    if (dice.percent(10)) {
      return Tuning.SHIPPED;
    }
    int lag = crowded ? dice.oneOf(4, 12) : dice.oneOf(1, 2, 3, 6);
    return new Tuning(
        lag + dice.oneOf(2, 3, 10),
        lag,
        dice.oneOf(1, 2, 4),
        dice.oneOf(2, 4, 4, 6),
        dice.oneOf(700, 1 << 20),
        dice.oneOf(1_500, 1 << 20, 1 << 20),
        dice.oneOf(60, 200, 8 << 10),
        dice.oneOf(32, 32 << 10, 32 << 10),
        dice.oneOf(50, 1 << 20),
        dice.oneOf(2, 2, 3),
        dice.oneOf(0, 0, 5_000, 3_600_000));
  }
}
