package dev.tine.upgrade.internal;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one txid wrote of one lane's share of a state in files: sorted keys, in one file or more.
 */
record OldLayer(int lane, List<Part> parts) {
  /** A file, with its size and its CRC-32C. */
  record Part(String name, int bytes, int checksum) {}

  /** The layers that a cell's value lists, oldest first. */
  static List<OldLayer> listedIn(int lane, @Nullable Value list) {
    List<OldLayer> layers = new ArrayList<>();
    if (list == null) {
      return layers;
    }
    ByteReader in = new ByteReader(list.bytes().array());
    in.requireForm(1, "A list of files");
    String folder = in.text();
    while (in.hasMore()) {
      in.number(); // Its level
      String stem = folder + String.format(Locale.ROOT, "%019d-%016x-", in.number(), in.number());
      List<Part> parts = new ArrayList<>();
      for (int left = in.count(); left > 0; left--) {
        parts.add(new Part(stem + parts.size(), in.count(), (int) in.number()));
      }
      layers.add(new OldLayer(lane, parts));
    }
    return layers;
  }

  /** Whether all the files of a list have one of some names. */
  static boolean areAmong(@Nullable Value list, Set<String> names) {
    return listedIn(0, list).stream()
        .flatMap(layer -> layer.parts().stream())
        .allMatch(part -> names.contains(part.name()));
  }
}
