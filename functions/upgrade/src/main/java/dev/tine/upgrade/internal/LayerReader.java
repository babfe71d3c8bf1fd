package dev.tine.upgrade.internal;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.Value;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads a layer's entries in order, through a window of its bytes, so that no file need fit. */
final class LayerReader {
  private static final int CHECKED_BYTES = 4 << 20;

  /** No entry is longer than a key and a value, with their lengths. */
  private static final int LONGEST_ENTRY = Limits.KEY_BYTES + Limits.VALUE_BYTES + 32;

  private final FileStore files;
  private final OldLayer layer;
  private final int windowBytes;

  /** Where the present entry starts, and where the next does in the same file. */
  private int part;

  private int offset;
  private int next;

  private byte[] window = new byte[0];
  private int windowAt;
  private String key = "";
  private @Nullable Value value;

  /** Goes to the entry that {@link #writePlace} has named. */
  LayerReader(FileStore files, OldLayer layer, int windowBytes, int part, int offset) {
    this.files = files;
    this.layer = layer;
    this.windowBytes = windowBytes;
    this.part = part;
    this.next = offset;
    advance();
  }

  int lane() {
    return layer.lane();
  }

  boolean hasEnded() {
    return part == layer.parts().size();
  }

  String key() {
    return key;
  }

  /** Null if the entry removes its key. */
  @Nullable Value value() {
    return value;
  }

  void writePlace(ByteWriter out) {
    out.number(part).number(offset);
  }

  void advance() {
    offset = next;
    while (!hasEnded() && offset == layer.parts().get(part).bytes()) {
      part++;
      offset = 0;
      window = new byte[0];
      windowAt = 0;
    }
    if (hasEnded()) {
      return;
    }
    OldLayer.Part file = layer.parts().get(part);
    if (offset == 0) {
      requireWhole(file);
    }
    for (int size = windowBytes; !parse(); size = Math.max(windowBytes, LONGEST_ENTRY)) {
      int length = Math.min(size, file.bytes() - offset);
      if (windowAt == offset && window.length >= Math.min(LONGEST_ENTRY, file.bytes() - offset)) {
        throw lost(file);
      }
      window = read(file, offset, length);
      windowAt = offset;
    }
  }

  /** Returns false if the window ends before the entry does. */
  private boolean parse() {
    try {
      ByteReader in = new ByteReader(window, offset - windowAt);
      key = in.text();
      value = in.value();
      next = windowAt + in.position();
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private void requireWhole(OldLayer.Part file) {
    CRC32C checksum = new CRC32C();
    for (int from = 0; from < file.bytes(); from += CHECKED_BYTES) {
      checksum.update(read(file, from, Math.min(CHECKED_BYTES, file.bytes() - from)));
    }
    if ((int) checksum.getValue() != file.checksum()) {
      throw lost(file);
    }
  }

  private byte[] read(OldLayer.Part file, int from, int length) {
    Bytes bytes = files.get(file.name(), from, length);
    if (bytes == null || bytes.size() != length) {
      throw lost(file);
    }
    return bytes.array();
  }

  private static TineException lost(OldLayer.Part file) {
    return new TineException(
        TineException.Kind.CONFLICT,
        "The file '%s' is missing or damaged, so the upgrade has stopped. Restore it."
            .formatted(file.name()));
  }
}
