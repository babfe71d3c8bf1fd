package dev.tine.internal.runs;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The first and last key of each block of a sorted file, and where the block ends. */
record Index(List<String> firsts, List<String> lasts, List<Integer> ends) {
  static Index empty() {
    return new Index(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  static Index decode(byte[] bytes) {
    Index index = empty();
    for (ByteReader in = new ByteReader(bytes); in.hasMore(); ) {
      index.add(Keys.read(in), Keys.read(in), in.count());
    }
    return index;
  }

  void add(String first, String last, int end) {
    firsts.add(first);
    lasts.add(last);
    ends.add(end);
  }

  byte[] encode() {
    ByteWriter out = new ByteWriter();
    for (int i = 0; i < size(); i++) {
      Keys.write(firsts.get(i), out);
      Keys.write(lasts.get(i), out);
      out.number(ends.get(i));
    }
    return out.toByteArray();
  }

  int size() {
    return ends.size();
  }

  /** The first block that has this key or a later one, or {@link #size} if none has. */
  int seek(String key) {
    int found = Collections.binarySearch(lasts, key);
    return found < 0 ? -found - 1 : found;
  }

  int start(int block) {
    return block == 0 ? 0 : ends.get(block - 1);
  }

  int end(int block) {
    return ends.get(block);
  }
}
