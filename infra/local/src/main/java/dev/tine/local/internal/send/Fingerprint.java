package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.local.internal.client.CommandFailure;
import java.io.IOException;
import java.io.Reader;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A digest of records. An unfinished send is found by that of its lines, which must not change. */
final class Fingerprint {
  private final MessageDigest digest;

  Fingerprint() {
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** That of a file's lines, or of its whole text if a line is too long to be a record. */
  static String ofLines(TextFile text) throws IOException {
    Fingerprint lines = new Fingerprint();
    try {
      new Format.Lines().read(text, (line, number) -> lines.add(line));
      return lines.finish();
    } catch (CommandFailure tooLong) {
      Fingerprint whole = new Fingerprint();
      Reader in = text.reader();
      char[] buffer = new char[8_192];
      for (int count = in.read(buffer); count != -1; count = in.read(buffer)) {
        for (int i = 0; i < count; i++) {
          whole.digest.update((byte) (buffer[i] >> 8));
          whole.digest.update((byte) buffer[i]);
        }
      }
      return whole.finish();
    }
  }

  void add(String record) {
    digest.update(record.getBytes(UTF_8));
    digest.update((byte) '\n');
  }

  String finish() {
    return HexFormat.of().formatHex(digest.digest());
  }
}
