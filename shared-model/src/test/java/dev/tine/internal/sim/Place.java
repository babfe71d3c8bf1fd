package dev.tine.internal.sim;

/** Where a simulated deploy binds a state. */
enum Place {
  HOME,
  APART,
  FILES;

  static Place any(Dice dice) {
    return values()[dice.oneOf(0, 0, 0, 0, 1, 2)];
  }
}
