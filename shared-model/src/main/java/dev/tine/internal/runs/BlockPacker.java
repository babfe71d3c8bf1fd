package dev.tine.internal.runs;

import dev.tine.internal.store.ByteWriter;
import java.util.List;
import java.util.zip.Deflater;

/** Compresses blocks with one zlib stream, which takes a quarter of a block's time to set up. */
final class BlockPacker implements AutoCloseable {
  private final Deflater deflater;
  private final byte[] buffer = new byte[16 << 10];

  BlockPacker(int level) {
    deflater = new Deflater(level);
  }

  /** Takes the offsets at which the block's content changes its kind, and needs other codes. */
  void pack(byte[] block, List<Integer> breaks, ByteWriter out) {
    int from = 0;
    for (int to : breaks) {
      deflater.setInput(block, from, to - from);
      for (int size = buffer.length; size == buffer.length; ) {
        size = deflater.deflate(buffer, 0, buffer.length, Deflater.SYNC_FLUSH);
        out.copy(buffer, 0, size);
      }
      from = to;
    }
    deflater.setInput(block, from, block.length - from);
    deflater.finish();
    while (!deflater.finished()) {
      out.copy(buffer, 0, deflater.deflate(buffer));
    }
    deflater.reset();
  }

  @Override
  public void close() {
    deflater.end();
  }
}
