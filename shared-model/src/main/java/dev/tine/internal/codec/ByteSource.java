package dev.tine.internal.codec;

/** Bytes that can be read at any offset, such as a message, or a file that is too long to hold. */
@FunctionalInterface
public interface ByteSource {
  /** What {@link #at} gives past the last byte. */
  int END = -1;

  /** The byte at an offset, from 0 to 255, or {@link #END}. */
  int at(long offset);

  static ByteSource of(byte[] bytes) {
    return offset -> offset < bytes.length ? bytes[(int) offset] & 0xFF : END;
  }
}
