package dev.tine.internal.flow;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one run has gathered for each key, by the key's number. It is held in columns, since an
 * object for each key would lie scattered among the batch's garbage, and miss the processor's
 * cache.
 */
final class Partials<P> {
  private final Map<Object, Integer> numbers;
  private final StringBuilder keys = new StringBuilder();
  private final List<P> values;
  private final Map<Integer, Throwable> failures = new HashMap<>();
  private int[] keyEnds;
  private int[] messages;
  private long[] closes;
  private long firstClose = Long.MAX_VALUE;

  /** Takes about how many keys there will be. */
  Partials(int expected) {
    int room = 16 + expected + expected / 8;
    numbers = new HashMap<>(2 * expected);
    values = new ArrayList<>(room);
    keyEnds = new int[room];
    messages = new int[room];
    closes = new long[room];
  }

  /** The number of the key with an identity, or -1. */
  int find(Object identity) {
    Integer number = numbers.get(identity);
    return number == null ? -1 : number;
  }

  /** Takes the epoch millisecond from which a record that arrives is late for the key. */
  void add(Object identity, String key, P value, int message, long lateFrom) {
    int number = values.size();
    if (number == keyEnds.length) {
      keyEnds = Arrays.copyOf(keyEnds, 2 * number);
      messages = Arrays.copyOf(messages, 2 * number);
      closes = Arrays.copyOf(closes, 2 * number);
    }
    numbers.put(identity, number);
    values.add(value);
    keyEnds[number] = keys.append(key).length();
    messages[number] = message;
    closes[number] = lateFrom;
    firstClose = Math.min(firstClose, lateFrom);
  }

  int size() {
    return values.size();
  }

  /** The encoded key. */
  String key(int number) {
    return keys.substring(number == 0 ? 0 : keyEnds[number - 1], keyEnds[number]);
  }

  P value(int number) {
    return values.get(number);
  }

  void set(int number, P value) {
    values.set(number, value);
  }

  /** Whether this is the last message that had a tuple for the key. */
  boolean isTouchedBy(int number, int message) {
    return messages[number] == message;
  }

  void touch(int number, int message) {
    messages[number] = message;
  }

  boolean isLate(int number, long arrived) {
    return arrived >= firstClose && arrived >= closes[number];
  }

  /** Why the key's tuples cannot be gathered, if so. */
  @Nullable Throwable failure(int number) {
    return failures.isEmpty() ? null : failures.get(number);
  }

  void fail(int number, Throwable failure) {
    failures.put(number, failure);
  }
}
