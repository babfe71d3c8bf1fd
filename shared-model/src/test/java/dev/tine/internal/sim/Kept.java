package dev.tine.internal.sim;

import dev.tine.Storage;

/** How a simulated topology declares a state's storage. */
enum Kept {
  RUNS,
  OPAQUE,
  TRANSACTIONAL,
  NON_TRANSACTIONAL;

  static Kept any(Dice dice) {
    return values()[dice.oneOf(0, 0, 0, 0, 1, 1, 1, 2, 3)];
  }

  Storage storage() {
    return switch (this) {
      case RUNS -> Storage.runs();
      case OPAQUE -> Storage.opaque();
      case TRANSACTIONAL -> Storage.transactional();
      case NON_TRANSACTIONAL -> Storage.nonTransactional();
    };
  }
}
