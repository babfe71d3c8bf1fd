package dev.tine.internal.log;

import dev.tine.internal.runs.FileRef;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.List;

/**
 * Sorted files that hold a tree's changes of a range of txids. The ranges of a tree's runs lie end
 * to end.
 *
 * @param merged whether changes of different txids may have been combined
 * @param files in the order of their keys. Those of a large run are {@linkplain FileLists lists}.
 */
public record Run(long first, long last, boolean merged, List<FileRef> files) {
  static Run read(ByteReader in) {
    return new Run(in.number(), in.number(), in.flag(), in.list(FileRef::read));
  }

  /** Files that are to be deleted, and that no reader can use. */
  static Run garbage(List<FileRef> files) {
    return new Run(0, 0, true, files);
  }

  void write(ByteWriter out) {
    out.number(first).number(last).flag(merged).list(files, FileRef::write);
  }

  public long bytes() {
    return files.stream().mapToLong(file -> file.shape().bytes()).sum();
  }
}
