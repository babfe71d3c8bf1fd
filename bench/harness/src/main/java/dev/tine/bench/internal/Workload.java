package dev.tine.bench.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;

/** Seeded records of words that follow Zipf's law with s = 1. Each instance gives the same ones. */
public final class Workload {
  private static final int WORDS_PER_RECORD = 10;

  private final Random random = new Random(1);
  private final List<String> words;
  private final double[] cumulative;

  private Workload(int vocabulary) {
    // Random letters compress worse than a language's, so they do not flatter compressed files.
    Set<String> distinct = new LinkedHashSet<>();
    while (distinct.size() < vocabulary) {
      StringBuilder word = new StringBuilder();
      random.ints(4 + random.nextInt(7), 'a', 'z' + 1).forEach(word::appendCodePoint);
      distinct.add(word.toString());
    }
    words = List.copyOf(distinct);
    cumulative = new double[vocabulary];
    Arrays.setAll(cumulative, rank -> 1.0 / (rank + 1));
    Arrays.parallelPrefix(cumulative, Double::sum);
  }

  /** The main workload: 10 words to a record, out of 50,000. */
  public static Workload sentences() {
    return sentences(50_000);
  }

  static Workload sentences(int vocabulary) {
    return new Workload(vocabulary);
  }

  /** Splits a record at its spaces. Every contender calls this. */
  public static List<String> split(String record) {
    return Arrays.asList(record.split(" ", -1));
  }

  /** The vocabulary, from the most frequent word down. */
  List<String> words() {
    return words;
  }

  List<String> next(int records) {
    List<String> batch = new ArrayList<>(records);
    for (int i = 0; i < records; i++) {
      StringJoiner record = new StringJoiner(" ");
      for (int word = 0; word < WORDS_PER_RECORD; word++) {
        int found = Arrays.binarySearch(cumulative, random.nextDouble() * total());
        record.add(words.get(found < 0 ? -found - 1 : found));
      }
      batch.add(record.toString());
    }
    return batch;
  }

  public List<List<String>> next(int batches, int records) {
    List<List<String>> all = new ArrayList<>();
    while (all.size() < batches) {
      all.add(next(records));
    }
    return all;
  }

  /**
   * Records that fill a state as about so many records of this workload would, and with every word.
   * They are ordered by word, so that each key is written once.
   */
  public List<String> history(int records) {
    List<String> tokens = new ArrayList<>();
    for (int rank = 0; rank < words.size(); rank++) {
      double expected = (double) records * WORDS_PER_RECORD / (rank + 1) / total();
      tokens.addAll(Collections.nCopies(1 + (int) expected, words.get(rank)));
    }
    List<String> history = new ArrayList<>();
    for (int from = 0; from < tokens.size(); from += WORDS_PER_RECORD) {
      int to = Math.min(tokens.size(), from + WORDS_PER_RECORD);
      history.add(String.join(" ", tokens.subList(from, to)));
    }
    return history;
  }

  private double total() {
    return cumulative[cumulative.length - 1];
  }
}
