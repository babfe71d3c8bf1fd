package dev.tine.internal.sim;

import dev.tine.internal.store.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A record of the simulated job. It adds 10 to the power of its number to each of its items, so
 * each digit of a total tells how often one record was counted.
 */
record Sale(int id, int number, Flaw flaw, List<Integer> items) {
  /** Where a bad record fails. */
  enum Flaw {
    NONE,
    /**
     * In the decoder. It is long enough for its dead letter to have its bytes under a key of their
     * own.
     */
    UNREADABLE,
    /** In a step, after the first state has taken it. */
    THROWS,
    /** In the aggregator, once it is merged with other records, so that bisection must find it. */
    UNSTORABLE,
    /** In a step, until the deploy that replays dead letters. */
    UNTIL_REPAIRED
  }

  static Sale parse(Bytes data) {
    String[] words = data.toString().split(" ", -1);
    return new Sale(
        Integer.parseInt(words[0]),
        Integer.parseInt(words[1]),
        Flaw.valueOf(words[2]),
        Arrays.stream(words[3].split(",", -1)).map(Integer::valueOf).toList());
  }

  Bytes encode() {
    String list = items.stream().map(String::valueOf).collect(Collectors.joining(","));
    String padding = flaw == Flaw.UNREADABLE ? " " + "x".repeat(520) : "";
    return Bytes.of(id + " " + number + " " + flaw + " " + list + padding);
  }

  long amount() {
    return (long) Math.pow(10, number);
  }
}
