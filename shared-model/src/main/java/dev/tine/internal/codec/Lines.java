package dev.tine.internal.codec;

import dev.tine.Envelope;
import dev.tine.internal.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Cuts a message into lines, as bytes, so that one line that cannot be read spoils no other. */
public final class Lines implements Envelope {
  private static final byte[] UTF8_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final byte[] UTF16_LE_MARK = {(byte) 0xFF, (byte) 0xFE};
  private static final byte[] UTF16_BE_MARK = {(byte) 0xFE, (byte) 0xFF};

  @Override
  public List<byte[]> open(byte[] message) {
    // Cut at its line ends, UTF-16 would pass for UTF-8 with a zero byte between the letters.
    if (startsWith(message, UTF16_LE_MARK) || startsWith(message, UTF16_BE_MARK)) {
      throw new IllegalArgumentException("The message is UTF-16. Send it as UTF-8.");
    }
    List<byte[]> lines = new ArrayList<>();
    int start = startsWith(message, UTF8_MARK) ? UTF8_MARK.length : 0;
    boolean blank = true;
    for (int at = start; at <= message.length; at++) {
      if (at < message.length && message[at] != '\n' && message[at] != '\r') {
        blank &= message[at] == ' ' || message[at] == '\t';
        continue;
      }
      if (!blank) {
        lines.add(Arrays.copyOfRange(message, start, at));
      }
      if (lines.size() > Limits.RECORDS_PER_MESSAGE) {
        throw new IllegalArgumentException(
            "The message has more than " + Limits.RECORDS_PER_MESSAGE + " lines.");
      }
      start = at + 1;
      blank = true;
    }
    return lines;
  }

  private static boolean startsWith(byte[] bytes, byte[] mark) {
    return Arrays.equals(bytes, 0, Math.min(bytes.length, mark.length), mark, 0, mark.length);
  }
}
