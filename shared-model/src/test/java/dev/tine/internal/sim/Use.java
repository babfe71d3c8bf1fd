package dev.tine.internal.sim;

import dev.tine.internal.store.Bytes;

/**
 * A record of the simulated {@link Meter}. It adds its build's rate times 10 to the power of its
 * number, so each digit of a total tells how often one record was counted, and by which code.
 */
record Use(int number, int subject, int day) {
  static Use parse(Bytes data) {
    String[] words = data.toString().split(" ", -1);
    return new Use(
        Integer.parseInt(words[1]), Integer.parseInt(words[2]), Integer.parseInt(words[3]));
  }

  Bytes encode() {
    return Bytes.of("use " + number + " " + subject + " " + day);
  }

  long amount(int rate) {
    return rate * (long) Math.pow(10, number);
  }

  /** The place of its subject's total of its day, in an array of all totals. */
  int key() {
    return subject * Meter.DAYS + day;
  }
}
