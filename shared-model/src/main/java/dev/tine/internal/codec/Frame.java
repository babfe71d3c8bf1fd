package dev.tine.internal.codec;

/** The place of one record in a text, from {@code start} up to but not including {@code end}. */
public record Frame(long start, long end, Kind kind) {
  /**
   * What the bytes are. A record is cut again when it is sent on or replayed, so the last two kinds
   * get their array's brackets back. They then come out as the same single record, which a decoder
   * refuses.
   */
  public enum Kind {
    /** A value whose brackets match, or an element of an array. It may still be invalid. */
    VALUE(0, 0),
    /** Text that is cut short or is not JSON. */
    BROKEN(0, 0),
    /** An array inside the array of records. */
    INNER_ARRAY(1, 1),
    /** What is left of an array that never ends, which may be nothing. */
    REST_OF_ARRAY(1, 0);

    private final int opening;
    private final int closing;

    Kind(int opening, int closing) {
      this.opening = opening;
      this.closing = closing;
    }
  }

  /** The length of {@link #bytes}. */
  public long size() {
    return kind.opening + end - start + kind.closing;
  }

  /** The record, taken from the text that was cut. */
  public byte[] bytes(ByteSource text) {
    byte[] bytes = new byte[Math.toIntExact(size())];
    int at = 0;
    if (kind.opening > 0) {
      bytes[at++] = '[';
    }
    for (long offset = start; offset < end; offset++) {
      bytes[at++] = (byte) text.at(offset);
    }
    if (kind.closing > 0) {
      bytes[at] = ']';
    }
    return bytes;
  }
}
