package dev.tine.internal.log;

import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Roughly which keys a segment has, so that most readers and writers need not fetch it.
 *
 * @param groups for each space, the hashes of its keys' {@linkplain Spaces#group groups}; none if
 *     there are too many to list
 */
public record Summary(SortedMap<String, Set<Integer>> groups) {
  private static final int MOST_GROUPS = 64;

  /** A summary of some keys, and of all keys in some spans. */
  static Summary of(Collection<String> keys, Collection<Span> spans) {
    SortedMap<String, Set<Integer>> groups = new TreeMap<>();
    String prefix = "#";
    Set<Integer> hashes = new TreeSet<>();
    for (String key : keys) {
      if (!key.startsWith(prefix)) {
        prefix = Keys.of(Keys.space(key), "");
        hashes = groups.computeIfAbsent(Keys.space(key), space -> new TreeSet<>());
      }
      if (hashes.size() <= MOST_GROUPS) {
        hashes.add(Spaces.group(key).hashCode());
      }
    }
    groups.replaceAll((space, some) -> some.size() > MOST_GROUPS ? Set.of() : some);
    spans.forEach(span -> groups.put(Keys.space(span.from()), Set.of()));
    return new Summary(groups);
  }

  static Summary read(ByteReader in) {
    return new Summary(in.map(space -> new TreeSet<>(in.list(hash -> (int) in.number()))));
  }

  void write(ByteWriter out) {
    out.map(
        groups,
        (hashes, same) ->
            out.list(hashes, (hash, too) -> out.number(Integer.toUnsignedLong(hash))));
  }

  /** Whether the two may have a key in common. */
  boolean overlaps(Summary other) {
    for (Map.Entry<String, Set<Integer>> mine : groups.entrySet()) {
      Set<Integer> theirs = other.groups.get(mine.getKey());
      if (theirs != null
          && (theirs.isEmpty()
              || mine.getValue().isEmpty()
              || !Collections.disjoint(theirs, mine.getValue()))) {
        return true;
      }
    }
    return false;
  }
}
