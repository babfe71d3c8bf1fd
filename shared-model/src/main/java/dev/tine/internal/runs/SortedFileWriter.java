package dev.tine.internal.runs;

import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.Zlib;
import java.util.ArrayList;
import java.util.List;

/** Builds a sorted file: compressed blocks of rows, and then a compressed index of them. */
public final class SortedFileWriter {
  private final int blockBytes;
  private final ByteWriter file = new ByteWriter();
  private final ByteWriter block = new ByteWriter();
  private final ByteWriter changes = new ByteWriter();
  private final Index index = Index.empty();

  /** For each block, the second by which all of it has expired. */
  private final List<Long> expiries = new ArrayList<>();

  private String firstInBlock = "";
  private String last = "";
  private long blockExpires;

  /** The bytes of a finished file, and what a reader must know of it. */
  public record Sealed(Bytes bytes, FileRef.Shape shape) {}

  public SortedFileWriter(int blockBytes) {
    this.blockBytes = blockBytes;
  }

  /**
   * Adds a row whose key is above all before it.
   *
   * @param expires the epoch second at which all of it has expired, or {@link Item#NEVER}
   */
  public void add(Row row, long expires) {
    String key = row.key();
    int shared = 0;
    if (block.size() == 0) {
      firstInBlock = key;
    } else {
      int most = Math.min(key.length(), last.length());
      while (shared < most && key.charAt(shared) == last.charAt(shared)) {
        shared++;
      }
    }
    changes.clear();
    for (Change change : row.changes()) {
      change.write(changes);
    }
    Keys.write(key.substring(shared), block.number(shared));
    block.bytes(changes);
    last = key;
    blockExpires = Math.max(blockExpires, expires == Item.NEVER ? Long.MAX_VALUE : expires);
    if (block.size() >= blockBytes) {
      endBlock();
    }
  }

  public boolean isEmpty() {
    return last.isEmpty();
  }

  /** The bytes of the blocks that are finished. */
  public int size() {
    return file.size();
  }

  /** Ends the file, which must have a row. */
  public Sealed finish() {
    endBlock();
    int indexAt = file.size();
    append(index.encode());
    expiries.sort(null);
    long halfExpired = expiries.get((expiries.size() - 1) / 2);
    return new Sealed(
        new Bytes(file.toByteArray()),
        new FileRef.Shape(
            file.size(),
            indexAt,
            index.firsts().get(0),
            last,
            halfExpired == Long.MAX_VALUE ? Item.NEVER : halfExpired,
            0,
            file.size()));
  }

  /** A list of some files, whose keys do not overlap and are in order. */
  public static Sealed list(List<FileRef> files) {
    SortedFileWriter out = new SortedFileWriter(0);
    out.append(new ByteWriter().list(files, FileRef::write).toByteArray());
    List<FileRef.Shape> shapes = files.stream().map(FileRef::shape).toList();
    return new Sealed(
        new Bytes(out.file.toByteArray()),
        new FileRef.Shape(
            out.size(),
            0,
            shapes.get(0).first(),
            shapes.get(shapes.size() - 1).last(),
            shapes.stream()
                .mapToLong(FileRef.Shape::halfExpired)
                .filter(time -> time != Item.NEVER)
                .min()
                .orElse(Item.NEVER),
            1 + shapes.stream().mapToInt(FileRef.Shape::height).max().orElseThrow(),
            shapes.stream().mapToLong(FileRef.Shape::bytes).sum()));
  }

  private void endBlock() {
    if (block.size() > 0) {
      append(block.toByteArray());
      index.add(firstInBlock, last, file.size());
      expiries.add(blockExpires);
      blockExpires = 0;
      block.clear();
    }
  }

  private void append(byte[] plain) {
    byte[] packed = Zlib.deflate(plain);
    file.copy(packed, 0, packed.length);
  }
}
