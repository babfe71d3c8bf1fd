package dev.tine.internal.store;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/**
 * A part of a gzip file, compressed apart from the others. Parts join into one gzip member, since
 * some readers stop silently after the first of several.
 *
 * @param blocks DEFLATE blocks that refer to nothing before them, end on a byte and are not final
 * @param length how many bytes they stand for
 * @param crc the CRC-32 of those
 */
public record Deflated(Bytes blocks, int length, int crc) {
  private static final byte[] HEADER = {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, (byte) 0xff};
  private static final byte[] EMPTY_FINAL_BLOCK = {3, 0};

  /** CRC-32's polynomial, with the coefficient of x^0 in the highest bit. */
  private static final int POLYNOMIAL = 0xEDB88320;

  private static final int X_TO_THE_8TH = Integer.MIN_VALUE >>> 8;

  /** Makes parts, with memory outside the heap. */
  public static final class Packer implements AutoCloseable {
    private @Nullable Deflater deflater;

    /** Takes at least one byte. */
    public Deflated pack(byte[] plain) {
      if (deflater == null) {
        // Lambda's time costs more than the few bytes that a higher level would save.
        deflater = new Deflater(Deflater.BEST_SPEED, true);
      }
      ByteWriter blocks = new ByteWriter(0);
      byte[] buffer = new byte[64 + plain.length / 3];
      deflater.reset();
      deflater.setInput(plain);
      for (int written = buffer.length; written == buffer.length; ) {
        written = deflater.deflate(buffer, 0, buffer.length, Deflater.SYNC_FLUSH);
        blocks.copy(buffer, 0, written);
      }
      CRC32 crc = new CRC32();
      crc.update(plain);
      return new Deflated(new Bytes(blocks.toByteArray()), plain.length, (int) crc.getValue());
    }

    @Override
    public void close() {
      if (deflater != null) {
        deflater.end();
      }
    }
  }

  /** The bytes that it stands for. */
  public byte[] plain() {
    byte[] plain = new byte[length];
    Inflater inflater = new Inflater(true);
    try {
      inflater.setInput(blocks.array());
      if (inflater.inflate(plain) != length) {
        throw new DataFormatException("They end early.");
      }
      return plain;
    } catch (DataFormatException e) {
      throw new IllegalArgumentException("Stored bytes are damaged. " + e.getMessage(), e);
    } finally {
      inflater.end();
    }
  }

  /** The gzip file of some parts in a row. */
  public static Bytes gzip(List<Deflated> parts) {
    int size = parts.stream().mapToInt(part -> part.blocks.size()).sum();
    ByteBuffer file =
        ByteBuffer.allocate(HEADER.length + size + EMPTY_FINAL_BLOCK.length + 2 * Integer.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(HEADER);
    int crc = 0;
    int length = 0;
    for (Deflated part : parts) {
      file.put(part.blocks.array());
      crc = part.crcAfter(crc);
      length += part.length;
    }
    return new Bytes(file.put(EMPTY_FINAL_BLOCK).putInt(crc).putInt(length).array());
  }

  /** A CRC is a remainder, so each byte that follows multiplies it by x^8. */
  private int crcAfter(int before) {
    int shifted = before;
    for (int left = length, power = X_TO_THE_8TH; left != 0; left >>>= 1) {
      shifted = (left & 1) == 0 ? shifted : times(shifted, power);
      power = times(power, power);
    }
    return shifted ^ crc;
  }

  private static int times(int one, int other) {
    int product = 0;
    for (int terms = one, multiple = other; terms != 0; terms <<= 1) {
      product ^= terms < 0 ? multiple : 0;
      multiple = (multiple >>> 1) ^ ((multiple & 1) == 0 ? 0 : POLYNOMIAL);
    }
    return product;
  }
}
