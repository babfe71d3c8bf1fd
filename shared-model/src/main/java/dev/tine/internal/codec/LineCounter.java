package dev.tine.internal.codec;

/** Tells the line that an offset is on, for offsets that never go down. */
public final class LineCounter {
  private final ByteSource text;
  private long counted;
  private long line = 1;

  public LineCounter(ByteSource text) {
    this.text = text;
  }

  /** The line's number from 1. A line ends at LF, CRLF or CR. */
  public long lineOf(long offset) {
    for (; counted < offset; counted++) {
      int c = text.at(counted);
      if (c == '\n' || (c == '\r' && text.at(counted + 1) != '\n')) {
        line++;
      }
    }
    return line;
  }
}
