package dev.tine.local.internal.soak;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Judges reads of the paired words. Every record has both words of one pair, so a read in which
 * they differ has seen part of a batch.
 */
final class Watcher {
  static final int PAIRS = 8;

  private final long[] highest = new long[PAIRS];
  private long reads;
  private long torn;

  static String left(int pair) {
    return "left" + pair;
  }

  static String right(int pair) {
    return "right" + pair;
  }

  /** The request for all the pairs at once. */
  static String target() {
    return IntStream.range(0, PAIRS)
        .mapToObj(pair -> "key=" + left(pair) + "&key=" + right(pair))
        .collect(Collectors.joining("&", "/state/counts?", ""));
  }

  /** Checks a read against those before it, and against how often each word has been sent. */
  void check(JsonNode counts, ToLongFunction<String> sent) {
    boolean whole = true;
    for (int pair = 0; pair < PAIRS; pair++) {
      long count = counts.path(left(pair)).asLong();
      whole &=
          count == counts.path(right(pair)).asLong()
              && count >= highest[pair]
              && count <= sent.applyAsLong(left(pair));
      highest[pair] = count;
    }
    reads++;
    torn += whole ? 0 : 1;
  }

  long reads() {
    return reads;
  }

  long torn() {
    return torn;
  }
}
