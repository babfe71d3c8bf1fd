package dev.tine.internal.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.store.Item;
import dev.tine.internal.store.Value;
import dev.tine.rig.Rig;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sorted files in memory, which counts what is read of them. */
final class Shelf {
  private final Map<Long, byte[]> files = new HashMap<>();
  private final int blockBytes;
  private final Cache cache = new Cache(Math.min(Runtime.getRuntime().maxMemory() / 6, 64 << 20));
  int requests;
  long bytesRead;

  Shelf(int blockBytes) {
    this.blockBytes = blockBytes;
  }

  static Row put(String key, long txid, String value) {
    return new Row(
        key,
        List.of(
            new Change(txid, Change.Kind.PUT, Value.binary(value.getBytes(UTF_8)), Item.NEVER)));
  }

  FileRef write(Collection<Row> rows) {
    SortedFileWriter writer = new SortedFileWriter(blockBytes);
    rows.forEach(row -> writer.add(row, row.last().expires()));
    SortedFileWriter.Sealed sealed = writer.finish();
    FileRef ref = new FileRef(FileRef.Place.BUCKET, 0, files.size(), sealed.shape());
    files.put(ref.id(), sealed.bytes().array());
    return ref;
  }

  byte[] bytes(FileRef ref) {
    return files.get(ref.id());
  }

  SortedFile open(FileRef ref) {
    return new SortedFile(
        ref,
        (from, length) -> {
          requests++;
          bytesRead += length;
          return Arrays.copyOfRange(bytes(ref), from, from + length);
        },
        cache);
  }

  /** The layers of some runs, each of which is a list of files. */
  Layers layers(List<List<FileRef>> runs) {
    return new Layers(
        Rig.wordCount(), runs.stream().map(run -> new Layers.Layer(run, this::open, 0)).toList());
  }
}
