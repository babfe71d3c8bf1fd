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

  static byte[] unzip(byte[] message) {
    try (Members in = new Members(message)) {
      byte[] bytes = in.readNBytes(Limits.UNZIPPED_BYTES + 1);
      if (bytes.length > Limits.UNZIPPED_BYTES) {
        throw new IllegalArgumentException(
            "The message unzips to more than " + Limits.UNZIPPED_BYTES + " bytes.");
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
