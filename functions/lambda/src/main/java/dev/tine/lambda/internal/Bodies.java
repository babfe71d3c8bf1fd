package dev.tine.lambda.internal;

import dev.tine.internal.Limits;
import dev.tine.internal.TineException;
import dev.tine.internal.store.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Reads the body of a request as the UTF-8 text that it must be. */
public final class Bodies {
  private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  /** Room for a UTF-16 mark that a gateway turned into two replacement characters, and one more. */
  private static final int SAMPLE_BYTES = 8;

  private Bodies() {}

  /** The whole body, less a byte order mark. */
  public static String text(Bytes body) {
    byte[] bytes = refuseOtherEncodings(body);
    return Text.utf8("The body", Arrays.copyOfRange(bytes, afterBom(bytes, 0), bytes.length));
  }

  /**
   * The lines that are not blank, ended by LF, CRLF or CR. They stay bytes, so that a line of bad
   * UTF-8 can become a dead letter by itself. Receipts count these lines: changing what a line is
   * would misplace a request that is retried across the change.
   */
  public static List<Bytes> lines(Bytes body) {
    byte[] bytes = refuseOtherEncodings(body);
    List<Bytes> lines = new ArrayList<>();
    int end = -1;
    while (end < bytes.length) {
      // Files joined with cat have a byte order mark at the start of each.
      int start = afterBom(bytes, end + 1);
      boolean blank = true;
      for (end = start; end < bytes.length && bytes[end] != '\n' && bytes[end] != '\r'; end++) {
        blank = blank && bytes[end] >= 0 && Character.isWhitespace(bytes[end]);
      }
      if (!blank) {
        lines.add(body.slice(start, end - start));
      }
      if (lines.size() > Limits.RECORDS_PER_REQUEST) {
        throw new TineException(
            TineException.Kind.TOO_LARGE,
            "The body has more than %d lines. Send it in several requests."
                .formatted(Limits.RECORDS_PER_REQUEST));
      }
    }
    return lines;
  }

  private static int afterBom(byte[] bytes, int at) {
    int end = at + BOM.length;
    return end <= bytes.length && Arrays.equals(bytes, at, end, BOM, 0, BOM.length) ? end : at;
  }

  /** ASCII in UTF-16 is valid UTF-8, full of zeros, and would be counted as other keys. */
  private static byte[] refuseOtherEncodings(Bytes body) {
    String start = HexFormat.ofDelimiter(" ").formatHex(body.slice(0, SAMPLE_BYTES).array());
    if (start.startsWith("1f 8b")) {
      throw new TineException(
          TineException.Kind.BAD_REQUEST, "The body is gzipped. Send it as plain UTF-8 text.");
    }
    if (start.startsWith("ff fe") || start.startsWith("fe ff") || start.contains("00")) {
      throw new TineException(
          TineException.Kind.BAD_REQUEST,
          "The body starts with the bytes %s, as UTF-16, UTF-32 or binary data do. Save it as UTF-8."
              .formatted(start));
    }
    return body.array();
  }
}
