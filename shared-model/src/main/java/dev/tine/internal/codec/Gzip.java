package dev.tine.internal.codec;

import dev.tine.Envelope;
import dev.tine.internal.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** Unzips a message, up to the limit. */
public final class Gzip implements Envelope {
  private static final int TRAILER_BYTES = 8;

  /** Whether the bytes start as gzip does, which no UTF-8 text can. */
  public static boolean isZipped(byte[] bytes) {
    return bytes.length >= 2 && bytes[0] == 0x1F && bytes[1] == (byte) 0x8B;
  }

  /**
   * Unzips all members of a message.
   *
   * @throws TooLarge as soon as they pass the limit
   * @throws IllegalArgumentException if the message is anything but whole gzip data
   */
  public static byte[] unzip(byte[] message) {
    try (Members in = new Members(message)) {
      byte[] bytes = in.readNBytes(Limits.UNZIPPED_BYTES + 1);
      if (bytes.length > Limits.UNZIPPED_BYTES) {
        throw new TooLarge();
      }
      // The JDK silently ignores any bytes after the last gzip member, so they are checked for
      // here.
      if (in.bytesAfterData() != TRAILER_BYTES) {
        throw new IllegalArgumentException("The message has other bytes after its gzip data.");
      }
      return bytes;
    } catch (IOException e) {
      throw new IllegalArgumentException("The message is not gzip, or is cut short or damaged.", e);
    }
  }

  @Override
  public List<byte[]> open(byte[] message) {
    return List.of(unzip(message));
  }

  /** Says that a message unzips to more than the limit. */
  public static final class TooLarge extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    TooLarge() {
      super("The message unzips to more than " + Limits.UNZIPPED_BYTES + " bytes.");
    }
  }

  private static final class Members extends GZIPInputStream {
    private int unread;

    Members(byte[] message) throws IOException {
      super(new ByteArrayInputStream(message), 8192);
    }

    @Override
    protected void fill() throws IOException {
      super.fill();
      unread = in.available();
    }

    /** How much of the message lies past the compressed data of the last member that was read. */
    int bytesAfterData() {
      return inf.getRemaining() + unread;
    }
  }
}
