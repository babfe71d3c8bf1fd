package dev.tine.internal.store;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.Adler32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;

/**
 * Compression, which also gives stored bytes a checksum. A few bytes go into a stream of one stored
 * block (RFC 1950 and 1951), since setting zlib up for them would cost more than it could save.
 */
public final class Zlib {
  /**
   * For rows: so many bytes leave room for the rest of an entry in one of DynamoDB's write units.
   */
  public static final int FEW_ROWS = 512;

  /** For what is read often and seldom written: one of DynamoDB's read units. */
  public static final int ONE_READ = 4_000;

  /** The stream's header, and that of a last block which is stored. Its length follows, twice. */
  private static final byte[] STORED = {0x78, 0x01, 0x01};

  private static final int BEFORE_STORED = STORED.length + 2 * Short.BYTES;
  private static final int AROUND_STORED = BEFORE_STORED + Integer.BYTES;

  /** Few blocks shrink by more than this. */
  private static final int USUAL_RATIO = 6;

  private Zlib() {}

  /** Leaves up to {@code mostStored} bytes as they are, which must be under 64 KB. */
  public static byte[] deflate(byte[] bytes, int mostStored) {
    if (bytes.length <= mostStored) {
      return stored(bytes);
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length / 2 + 32);
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream deflating =
        new DeflaterOutputStream(out, deflater, Math.min(bytes.length, 8 << 10))) {
      deflating.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deflater.end();
    }
    return out.toByteArray();
  }

  /** Throws {@link IllegalArgumentException} if the bytes are damaged. */
  public static byte[] inflate(byte[] bytes, int from, int length) {
    int end = from + length;
    if (length >= AROUND_STORED && end <= bytes.length && bytes[from + 2] == STORED[2]) {
      byte[] plain = Arrays.copyOfRange(bytes, from + BEFORE_STORED, end - Integer.BYTES);
      if (Arrays.equals(bytes, from, end, stored(plain), 0, length)) {
        return plain;
      }
    }
    Inflater inflater = new Inflater();
    try {
      int start = Math.min(from, bytes.length);
      inflater.setInput(bytes, start, Math.min(end, bytes.length) - start);
      // With room for all of it, zlib keeps no window of its own and stays in its fast loop.
      byte[] plain = new byte[USUAL_RATIO * Math.min(length, 1 << 20) + 64];
      int size = inflater.inflate(plain);
      while (!inflater.finished()) {
        if (size < plain.length) {
          throw new DataFormatException("The stream ends too soon.");
        }
        plain = Arrays.copyOf(plain, 2 * size);
        size += inflater.inflate(plain, size, size);
      }
      return Arrays.copyOf(plain, size);
    } catch (DataFormatException e) {
      throw new IllegalArgumentException("Stored bytes are damaged: " + e.getMessage(), e);
    } finally {
      inflater.end();
    }
  }

  private static byte[] stored(byte[] bytes) {
    Adler32 checksum = new Adler32();
    checksum.update(bytes);
    short length = Short.reverseBytes((short) bytes.length);
    return ByteBuffer.allocate(AROUND_STORED + bytes.length)
        .put(STORED)
        .putShort(length)
        .putShort((short) ~length)
        .put(bytes)
        .putInt((int) checksum.getValue())
        .array();
  }
}
