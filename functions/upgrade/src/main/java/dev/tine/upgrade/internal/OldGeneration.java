package dev.tine.upgrade.internal;

import java.util.OptionalLong;
import java.util.SortedMap;

/**
 * One set of a state's values in an old manifest.
 *
 * @param name the state's, followed by a dot and a number if a rebuild has made it
 * @param codecs by version, the name of each codec that may have written a value
 */
record OldGeneration(
    String name, SortedMap<String, String> traits, SortedMap<Integer, String> codecs) {

  String state() {
    int dot = name.indexOf('.');
    return dot < 0 ? name : name.substring(0, dot);
  }

  /** The kind of store that it is bound to, or "". */
  String store() {
    return trait("store");
  }

  boolean isInFiles() {
    return store().equals("s3") || store().equals("hdfs");
  }

  /** Whether txids have left it out, so that nobody could read it. */
  boolean isOutdated() {
    return traits.containsKey("outdated");
  }

  /** Whether its cells keep the value before their txid. */
  boolean isOpaque() {
    return trait("kind").equals("opaque");
  }

  boolean isPacked() {
    return !trait("buckets").equals("0");
  }

  boolean isSpread() {
    return traits.containsKey("spread");
  }

  /** Whether the second part of its keys is a window. */
  boolean hasWindowSecond() {
    return trait("key").matches("[^,]*, window (own )?window(,.*)?");
  }

  /** The epoch millisecond from which it has records, if a history was kept of them all. */
  OptionalLong since() {
    return traits.containsKey("since")
        ? OptionalLong.of(Long.parseLong(trait("since")))
        : OptionalLong.empty();
  }

  /** What the partition key of each of its cells starts with. */
  String cells(String topology) {
    return topology + "#state#" + name + "#";
  }

  String trait(String trait) {
    return traits.getOrDefault(trait, "");
  }
}
