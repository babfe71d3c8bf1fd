package dev.tine.internal.runs;

import dev.tine.internal.Host;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads runs and segments as one, with the requests to their files side by side. */
public final class Layers {
  /** So many blocks are fetched, and held, at once. */
  private static final int BLOCKS_AT_ONCE = 64;

  private final Host host;
  private final List<Layer> layers;

  /**
   * A run or a segment.
   *
   * @param files in the order of their keys, which do not overlap
   * @param txid that of a segment, whose changes carry none; 0 for a run
   */
  public record Layer(List<FileRef> files, Function<FileRef, SortedFile> open, long txid) {
    Row stamped(Row row) {
      if (txid == 0) {
        return row;
      }
      List<Change> changes = new ArrayList<>(row.changes().size());
      for (Change change : row.changes()) {
        changes.add(change.at(txid));
      }
      return new Row(row.key(), changes);
    }
  }

  /** Keys to look for in a file, or in one block of it. */
  private record Probe(Layer layer, SortedFile file, int block, List<String> keys) {}

  /** Takes the layers, oldest first. */
  public Layers(Host host, List<Layer> layers) {
    this.host = host;
    this.layers = layers;
  }

  /** The changes of those of some sorted keys that have any. */
  public Map<String, List<Change>> get(List<String> keys) {
    List<Probe> files = new ArrayList<>();
    for (Layer layer : layers) {
      for (FileRef ref : layer.files()) {
        List<String> some = within(keys, ref);
        if (!some.isEmpty()) {
          files.add(new Probe(layer, layer.open().apply(ref), -1, some));
        }
      }
    }
    openAll(files);
    Map<String, List<Change>> found = new HashMap<>();
    List<Probe> blocks = new ArrayList<>();
    files.forEach(file -> divide(file, blocks));
    for (int from = 0; from < blocks.size(); from += BLOCKS_AT_ONCE) {
      List<Probe> some = blocks.subList(from, Math.min(blocks.size(), from + BLOCKS_AT_ONCE));
      Block[] fetched = fetch(some);
      for (int i = 0; i < fetched.length; i++) {
        collect(some.get(i), fetched[i], found);
      }
    }
    return found;
  }

  /** Opens, in one round trip, each file that is small or that may have any of some sorted keys. */
  public void open(List<String> keys) {
    List<Probe> files = new ArrayList<>();
    for (Layer layer : layers) {
      for (FileRef ref : layer.files()) {
        if (SortedFile.isSmall(ref) || !within(keys, ref).isEmpty()) {
          files.add(new Probe(layer, layer.open().apply(ref), -1, List.of()));
        }
      }
    }
    openAll(files);
  }

  /** The rows in a span, each with its changes in all the layers. */
  public Rows scan(Span span) {
    List<Probe> firsts = new ArrayList<>();
    List<Rows> sources = new ArrayList<>();
    for (Layer layer : layers) {
      List<SortedFile> files =
          layer.files().stream().filter(ref -> ref.overlaps(span)).map(layer.open()).toList();
      if (!files.isEmpty()) {
        firsts.add(new Probe(layer, files.get(0), -1, List.of()));
        sources.add(Rows.concat(files, file -> file.rows(span)).map(layer::stamped));
      }
    }
    openAll(firsts);
    fetch(
        firsts.stream()
            .map(
                one -> new Probe(one.layer(), one.file(), one.file().firstBlockIn(span), List.of()))
            .filter(one -> one.block() >= 0)
            .toList());
    return new MergedRows(sources);
  }

  private void openAll(List<Probe> probes) {
    List<SortedFile> closed =
        probes.stream().map(Probe::file).filter(file -> !file.isOpen()).toList();
    host.parallel(closed.size(), i -> closed.get(i).open());
  }

  private Block[] fetch(List<Probe> probes) {
    Block[] blocks = new Block[probes.size()];
    List<Integer> remote = new ArrayList<>();
    for (int i = 0; i < blocks.length; i++) {
      Probe probe = probes.get(i);
      if (probe.file().has(probe.block())) {
        blocks[i] = probe.file().block(probe.block());
      } else {
        remote.add(i);
      }
    }
    host.parallel(
        remote.size(),
        n -> {
          Probe probe = probes.get(remote.get(n));
          blocks[remote.get(n)] = probe.file().block(probe.block());
        });
    return blocks;
  }

  private static void divide(Probe file, List<Probe> blocks) {
    Probe current = file;
    for (String key : file.keys()) {
      int block = file.file().blockOf(key);
      if (block >= 0) {
        if (block != current.block()) {
          current = new Probe(file.layer(), file.file(), block, new ArrayList<>());
          blocks.add(current);
        }
        current.keys().add(key);
      }
    }
  }

  private static void collect(Probe probe, Block block, Map<String, List<Change>> found) {
    for (String key : probe.keys()) {
      int at = block.seek(key);
      if (at < block.size() && block.key(at).equals(key)) {
        found
            .computeIfAbsent(key, same -> new ArrayList<>())
            .addAll(probe.layer().stamped(block.row(at)).changes());
      }
    }
  }

  private static List<String> within(List<String> sorted, FileRef file) {
    return sorted.subList(
        seek(sorted, file.shape().first()), seek(sorted, Keys.next(file.shape().last())));
  }

  private static int seek(List<String> sorted, String key) {
    int found = Collections.binarySearch(sorted, key);
    return found < 0 ? -found - 1 : found;
  }
}
