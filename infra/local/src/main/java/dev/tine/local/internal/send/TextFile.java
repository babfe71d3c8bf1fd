package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.Limits;
import dev.tine.internal.codec.ByteSource;
import dev.tine.internal.codec.Gzip;
import dev.tine.local.internal.client.CommandFailure;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.CloseShieldReader;

/** A user's file, unzipped and set aside on disk as UTF-8, so that a later change cannot mix in. */
final class TextFile implements AutoCloseable {
  /** Half of a surrogate pair, which no text holds alone. It marks a byte that does not decode. */
  private static final char UNDECODED = '\udc00';

  private static final int BUFFER = 64 << 10;

  private final FileChannel spool;

  private TextFile(FileChannel spool) {
    this.spool = spool;
  }

  /**
   * Reads text in the encoding that its byte order mark names, else in {@code encoding}.
   *
   * @param lineIsRecord whether to stop as soon as a line is too long to be a record
   */
  static TextFile read(InputStream in, Charset encoding, boolean lineIsRecord) throws IOException {
    TextFile file = new TextFile(scratch());
    try {
      BOMInputStream bytes =
          BOMInputStream.builder()
              .setInputStream(unzipped(in))
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
              .get();
      Charset charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : encoding;
      Reader text =
          new InputStreamReader(
              bytes,
              charset
                  .newDecoder()
                  .onMalformedInput(CodingErrorAction.REPLACE)
                  .onUnmappableCharacter(CodingErrorAction.REPLACE)
                  .replaceWith(String.valueOf(UNDECODED)));
      file.fill(text, charset, lineIsRecord ? Limits.RECORD_BYTES : Long.MAX_VALUE);
      return file;
    } catch (IOException e) {
      file.close();
      throw new CommandFailure(
          "The file could not be read to its end (%s). If it is zipped, it may be cut short or damaged. Nothing was sent."
              .formatted(e.getMessage() == null ? "it ends too early" : e.getMessage()));
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** A temporary file that goes when it is closed. */
  static FileChannel scratch() throws IOException {
    return FileChannel.open(
        Files.createTempFile("tine-send-", ".txt"),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  static CommandFailure refusal(long line, String fault) {
    return new CommandFailure("Line " + line + " " + fault + ". Nothing was sent.");
  }

  static CommandFailure tooLong(long line, int limit) {
    return refusal(line, "is over the limit of " + limit + " bytes for a record");
  }

  /** The JDK's own gzip stream may stop in silence at the end of a member, when it reads a pipe. */
  private static InputStream unzipped(InputStream in) throws IOException {
    InputStream bytes = new BufferedInputStream(in, BUFFER);
    bytes.mark(2);
    boolean zipped = Gzip.isZipped(bytes.readNBytes(2));
    bytes.reset();
    return zipped
        ? GzipCompressorInputStream.builder()
            .setInputStream(bytes)
            .setDecompressConcatenated(true)
            .get()
        : bytes;
  }

  private void fill(Reader text, Charset charset, long longestLine) throws IOException {
    Writer out = new BufferedWriter(Channels.newWriter(spool, UTF_8), BUFFER);
    char[] buffer = new char[BUFFER];
    long line = 1;
    long length = 0;
    char previous = 0;
    for (int count = text.read(buffer); count != -1; count = text.read(buffer)) {
      for (int i = 0; i < count; i++) {
        char next = buffer[i];
        if (next == UNDECODED && !Character.isHighSurrogate(previous)) {
          throw refusal(line, undecodable(charset));
        } else if (next == 0) {
          throw refusal(
              line,
              "has a NUL character. Give --encoding UTF-16LE if the file is in that, unzip it if it is an archive, or pipe it through tr -d '\\000' if a log's rotation left the NULs");
        } else if (next == '\r' || next == '\n') {
          line += next == '\n' && previous == '\r' ? 0 : 1;
          length = 0;
        } else if (next != ByteOrderMark.UTF_BOM && ++length > longestLine) {
          throw tooLong(line, Limits.RECORD_BYTES);
        }
        previous = next;
      }
      out.write(buffer, 0, count);
    }
    out.flush();
  }

  private static String undecodable(Charset charset) {
    return "is not "
        + charset
        + " text. Name the file's encoding, as in --encoding windows-1252, or unpack it if it is compressed with anything but gzip";
  }

  /** Reads the text from its start. Only the latest reader may be used. */
  BufferedReader reader() throws IOException {
    return new BufferedReader(
        CloseShieldReader.wrap(Channels.newReader(spool.position(0), UTF_8)), BUFFER);
  }

  /** Reads the bytes at any offset. A failure is an {@link UncheckedIOException}. */
  ByteSource bytes() throws IOException {
    return new Window(spool, spool.size());
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }

  /** Holds the bytes around the last offset that was asked for. */
  private static final class Window implements ByteSource {
    private final FileChannel file;
    private final long size;
    private final ByteBuffer held = ByteBuffer.allocate(BUFFER).limit(0);
    private long start;

    Window(FileChannel file, long size) {
      this.file = file;
      this.size = size;
    }

    @Override
    public int at(long offset) {
      if (offset >= size) {
        return END;
      }
      if (offset < start || offset >= start + held.limit()) {
        move(Math.max(0, offset - BUFFER / 4));
      }
      return held.get((int) (offset - start)) & 0xFF;
    }

    private void move(long to) {
      start = to;
      held.clear().limit((int) Math.min(BUFFER, size - start));
      try {
        while (held.hasRemaining()) {
          if (file.read(held, start + held.position()) < 0) {
            throw new IOException("The temporary copy of the file has shrunk.");
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
