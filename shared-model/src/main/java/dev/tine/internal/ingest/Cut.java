package dev.tine.internal.ingest;

import dev.tine.internal.Signal;

/**
 * Ends the computation of a piece that is too large or too slow for one txid, and says how to cut
 * it.
 */
final class Cut extends Signal {
  private static final long serialVersionUID = 1L;

  private final int messages;
  private final boolean exact;

  private Cut(int messages, boolean exact) {
    super("The piece must be cut.", null);
    this.messages = Math.max(1, messages);
    this.exact = exact;
  }

  /** The piece must end before this message. If that is its first, the message goes alone. */
  static Cut before(int message) {
    return new Cut(message, true);
  }

  /** Nothing shows where to cut, so pieces are to have a fraction of this one's messages. */
  static Cut into(int parts, int messages) {
    return new Cut((messages - 1) / parts + 1, false);
  }

  int messages() {
    return messages;
  }

  /** Whether it concerns the next piece alone. */
  boolean isExact() {
    return exact;
  }
}
