package dev.tine.internal.store;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** Compression, which also gives stored bytes a checksum. */
public final class Zlib {
  private Zlib() {}

  public static byte[] deflate(byte[] bytes) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length / 2 + 32);
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream deflating = new DeflaterOutputStream(out, deflater, 8 << 10)) {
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
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(bytes, from, length))) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new IllegalArgumentException("Stored bytes are damaged: " + e.getMessage(), e);
    }
  }
}
