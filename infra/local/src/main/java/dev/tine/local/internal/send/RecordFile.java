package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.Limits;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.sources.Via;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * The non-blank lines of a text, all checked and set aside on disk before any is sent. So a bad
 * line stops the send while nothing is counted yet, and a file that changes cannot mix in.
 */
public final class RecordFile implements AutoCloseable {
  /** Kinesis and SQS count a record's key or attributes towards its size. */
  private static final int TAG_BYTES = 256;

  /** Half of a surrogate pair, which no text holds alone. It marks a byte that does not decode. */
  private static final char UNDECODED = '\udc00';

  private static final Pattern NOT_FOR_SQS =
      Pattern.compile("[\\x01-\\x08\\x0b\\x0c\\x0e-\\x1f\\ufffe\\uffff]");

  /**
   * Records that follow each other.
   *
   * @param first the number of records before them
   * @param firstLine the line of the file that the first stands on
   */
  record Chunk(int first, long firstLine, long lastLine, List<String> records) {}

  /** Takes chunks in turn. */
  @FunctionalInterface
  interface Sink {
    void accept(Chunk chunk) throws IOException;
  }

  private final FileChannel spool;
  private final Via via;
  private final MessageDigest digest = sha256();
  private int size;
  private String fingerprint = "";

  private RecordFile(Via via) throws IOException {
    this.via = via;
    spool =
        FileChannel.open(
            Files.createTempFile("tine-send-", ".txt"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** Reads text in the encoding that its byte order mark names, else in {@code encoding}. */
  public static RecordFile read(InputStream in, Charset encoding, Via via) throws IOException {
    BOMInputStream bytes =
        BOMInputStream.builder()
            .setInputStream(in)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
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
    RecordFile file = new RecordFile(via);
    try {
      file.fill(new BufferedReader(text), charset);
      return file;
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** Reads by character, where readLine would hold a line of any length in memory. */
  private void fill(Reader text, Charset charset) throws IOException {
    Writer out = Channels.newWriter(spool, UTF_8);
    StringBuilder line = new StringBuilder();
    long number = 1;
    for (int previous = 0, next = text.read(); next != -1; previous = next, next = text.read()) {
      if (next == UNDECODED && !Character.isHighSurrogate((char) previous)) {
        throw refusal(number, undecodable(charset));
      } else if (next == 0) {
        throw refusal(
            number,
            "has a NUL character. Give --encoding UTF-16LE if the file is in that, unzip it if it is an archive, or pipe it through tr -d '\\000' if a log's rotation left the NULs");
      } else if (next == '\r' || (next == '\n' && previous != '\r')) {
        add(number++, line.toString(), out);
        line.setLength(0);
      } else if (line.length() > Limits.RECORD_BYTES) {
        throw tooLong(number);
      } else if (next != '\n' && !(next == ByteOrderMark.UTF_BOM && line.isEmpty())) {
        // Files joined with cat have a byte order mark at the start of each.
        line.append((char) next);
      }
    }
    add(number, line.toString(), out);
    out.flush();
    fingerprint = HexFormat.of().formatHex(digest.digest());
  }

  private void add(long number, String line, Writer out) throws IOException {
    if (line.isBlank()) {
      return;
    }
    byte[] bytes = line.getBytes(UTF_8);
    if (bytes.length > longestRecord()) {
      throw tooLong(number);
    }
    if ((via == Via.SQS || via == Via.SQS_FIFO) && NOT_FOR_SQS.matcher(line).find()) {
      throw refusal(
          number, "has a control character, which SQS does not carry. Use --via http or kinesis");
    }
    digest.update(bytes);
    digest.update((byte) '\n');
    out.write(number + " " + line + "\n");
    size = Math.incrementExact(size);
  }

  private int longestRecord() {
    return Limits.RECORD_BYTES - (via == Via.HTTP ? 0 : TAG_BYTES);
  }

  private static String undecodable(Charset charset) {
    return "is not "
        + charset
        + " text. Name the file's encoding, as in --encoding windows-1252, or unpack it if it is compressed, as in gunzip -c FILE | tine send STREAM -";
  }

  private CommandFailure tooLong(long number) {
    return refusal(number, "is over the limit of " + longestRecord() + " bytes for a record");
  }

  private static CommandFailure refusal(long number, String fault) {
    return new CommandFailure("Line " + number + " " + fault + ". Nothing was sent.");
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  int size() {
    return size;
  }

  /** The same for the same records, however the file was saved. */
  String fingerprint() {
    return fingerprint;
  }

  /** Cuts the records into chunks, which depend on the records and the two bounds alone. */
  void forEachChunk(int mostRecords, int mostChars, Sink sink) throws IOException {
    BufferedReader in = new BufferedReader(Channels.newReader(spool.position(0), UTF_8));
    String entry = in.readLine();
    int first = 0;
    while (entry != null) {
      List<String> records = new ArrayList<>();
      long firstLine = lineNumber(entry);
      long lastLine = firstLine;
      for (int chars = 0; entry != null && records.size() < mostRecords; entry = in.readLine()) {
        String record = entry.substring(entry.indexOf(' ') + 1);
        chars += record.length();
        if (chars > mostChars && !records.isEmpty()) {
          break;
        }
        records.add(record);
        lastLine = lineNumber(entry);
      }
      sink.accept(new Chunk(first, firstLine, lastLine, records));
      first += records.size();
    }
  }

  private static long lineNumber(String entry) {
    return Long.parseLong(entry, 0, entry.indexOf(' '), 10);
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }
}
