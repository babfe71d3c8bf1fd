package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.Limits;
import dev.tine.local.internal.sources.Via;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The records of a file, all checked and set aside on disk before any is sent. So a record that
 * cannot travel stops the send while nothing is counted yet.
 */
final class RecordFile implements AutoCloseable {
  /** Kinesis and SQS count a record's key or attributes towards its size. */
  private static final int TAG_BYTES = 256;

  private static final Pattern NOT_FOR_SQS =
      Pattern.compile("[\\x01-\\x08\\x0b\\x0c\\x0e-\\x1f\\ufffe\\uffff]");

  /**
   * Records that follow each other.
   *
   * @param first the number of records before them
   * @param lines for each record, the line of the file that it starts on
   */
  record Chunk(int first, List<Long> lines, List<String> records) {}

  /** Takes chunks in turn. */
  @FunctionalInterface
  interface Sink {
    void accept(Chunk chunk) throws IOException;
  }

  private final FileChannel spool;
  private final Via via;
  private int size;
  private String fingerprint = "";

  private RecordFile(Via via) throws IOException {
    this.via = via;
    this.spool = TextFile.scratch();
  }

  static RecordFile of(TextFile text, Format format, Via via) throws IOException {
    RecordFile file = new RecordFile(via);
    try {
      file.fill(text, format);
      return file;
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private void fill(TextFile text, Format format) throws IOException {
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(spool)));
    Fingerprint print = new Fingerprint();
    try {
      format.read(
          text,
          (record, line) -> {
            add(record, line, out);
            print.add(record);
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    out.flush();
    fingerprint = print.finish();
  }

  private void add(String record, long line, DataOutputStream out) {
    byte[] bytes = record.getBytes(UTF_8);
    int longest = Limits.RECORD_BYTES - (via == Via.HTTP ? 0 : TAG_BYTES);
    if (bytes.length > longest) {
      throw TextFile.tooLong(line, longest);
    }
    if ((via == Via.SQS || via == Via.SQS_FIFO) && NOT_FOR_SQS.matcher(record).find()) {
      throw TextFile.refusal(
          line, "has a control character, which SQS does not carry. Use --via http or kinesis");
    }
    try {
      out.writeLong(line);
      out.writeInt(bytes.length);
      out.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    size = Math.incrementExact(size);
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
    DataInputStream in =
        new DataInputStream(new BufferedInputStream(Channels.newInputStream(spool.position(0))));
    Chunk chunk = new Chunk(0, new ArrayList<>(), new ArrayList<>());
    int chars = 0;
    for (int index = 0; index < size; index++) {
      long line = in.readLong();
      String record = new String(in.readNBytes(in.readInt()), UTF_8);
      int held = chunk.records().size();
      if (held == mostRecords || (held > 0 && chars + record.length() > mostChars)) {
        sink.accept(chunk);
        chunk = new Chunk(index, new ArrayList<>(), new ArrayList<>());
        chars = 0;
      }
      chunk.lines().add(line);
      chunk.records().add(record);
      chars += record.length();
    }
    if (size > 0) {
      sink.accept(chunk);
    }
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }
}
