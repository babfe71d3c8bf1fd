package dev.tine.internal.codec;

import dev.tine.Envelope;
import dev.tine.internal.Limits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** Unzips a message, up to the limit. */
public final class Gzip implements Envelope {
  static byte[] unzip(byte[] message) {
    try (Members in = new Members(message)) {
      byte[] bytes = in.readNBytes(Limits.UNZIPPED_BYTES + 1);
      if (bytes.length > Limits.UNZIPPED_BYTES) {
        throw new IllegalArgumentException(
            "The message unzips to more than " + Limits.UNZIPPED_BYTES + " bytes.");
      }
      // The JDK drops whatever follows the last member in silence. A member ends with its size.
      if (in.lastSize()
          != Integer.reverseBytes(ByteBuffer.wrap(message).getInt(message.length - 4))) {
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
    Members(byte[] message) throws IOException {
      super(new ByteArrayInputStream(message), 8192);
    }

    long lastSize() {
      return inf.getBytesWritten();
    }
  }
}
