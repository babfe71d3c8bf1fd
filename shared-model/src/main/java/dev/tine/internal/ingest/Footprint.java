package dev.tine.internal.ingest;

import dev.tine.internal.LimitExceeded;
import dev.tine.internal.Limits;

/**
 * Counts the keys of one run of a piece, message by message. It holds each message to its limits,
 * keeps the piece within the heap, and knows where a piece with too many writes is best cut.
 */
final class Footprint {
  /** Roughly the memory that a key takes until its txid has committed, apart from its text. */
  private static final int BYTES_PER_KEY = 900;

  /**
   * This is not static, since a native image would keep the heap size of the machine that built it.
   */
  private final long mostBytes = Math.min(Runtime.getRuntime().maxMemory() / 3, 1L << 30);

  private final Piece piece;
  private final boolean single;

  /**
   * By message, the keys that it touches. The last place is for keys that several made together.
   */
  private final int[] touched;

  /** Likewise, the keys that no message before it has touched. */
  private final int[] added;

  private int keys;
  private long bytes;

  Footprint(Piece piece) {
    this.piece = piece;
    this.single = piece.messages().size() == 1;
    this.touched = new int[piece.messages().size() + 1];
    this.added = new int[touched.length];
  }

  /** Counts a key that is new to the run, in a state that has had {@code keysBefore} others. */
  void addKey(int message, String key, int keysBefore) {
    added[place(message)]++;
    keys++;
    bytes += BYTES_PER_KEY + 3L * key.length();
    if (single) {
      requireRoom(keysBefore);
    } else if (keys > Limits.KEYS_PER_MESSAGE && bytes > mostBytes) {
      // A later state meets the limit at an early message, which says little about where to cut.
      throw message > piece.messages().size() / 2 ? Cut.before(message) : Cut.into(2, piece);
    }
  }

  /** Counts a key that a message touches. A message that seems past its limit is judged alone. */
  void touchKey(int message) {
    if (++touched[place(message)] > Limits.KEYS_PER_MESSAGE && !single) {
      throw cutAt(message);
    }
  }

  /** Throws if a piece that writes so many cells may not write another. */
  void addCell(int cellsBefore) {
    if (single) {
      requireRoom(cellsBefore);
    }
  }

  /** Throws if a step may not hold so many tuples. */
  void hold(int message, int tuples) {
    if (tuples > Limits.HELD_TUPLES) {
      throw single
          ? new LimitExceeded(
              "A message may bring at most "
                  + Limits.HELD_TUPLES
                  + " tuples to a step that holds them.")
          : cutAt(message);
    }
  }

  /**
   * How many of the first messages would make about so many writes. At least one.
   *
   * @param cells the cells that the whole piece writes for its keys
   * @param otherWrites its other writes, which are taken to be spread evenly
   */
  int messagesWithin(long writes, int cells, int otherWrites) {
    int messages = piece.messages().size();
    double cellsPerKey = keys == 0 ? 0 : (double) cells / keys;
    double each = (otherWrites + added[messages] * cellsPerKey) / messages;
    double sum = 0;
    for (int message = 0; message < messages; message++) {
      sum += each + added[message] * cellsPerKey;
      if (sum > (double) writes) {
        return Math.max(1, message);
      }
    }
    return messages;
  }

  private Cut cutAt(int message) {
    return message < 0 ? Cut.into(2, piece) : Cut.before(message);
  }

  private int place(int message) {
    return message < 0 ? touched.length - 1 : message;
  }

  private static void requireRoom(int keysBefore) {
    if (keysBefore >= Limits.KEYS_PER_MESSAGE) {
      throw new LimitExceeded("A message may touch at most " + Limits.KEYS_PER_MESSAGE + " keys.");
    }
  }
}
