package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.Limits;
import dev.tine.internal.codec.ByteSource;
import dev.tine.internal.codec.Framing;
import dev.tine.internal.codec.JsonFrames;
import dev.tine.internal.codec.LineCounter;
import java.io.IOException;
import java.io.Reader;
import java.util.function.ObjLongConsumer;
import org.apache.commons.io.ByteOrderMark;

/** A way to read a file's text as records. */
sealed interface Format permits Format.Lines, Format.Json, JsonRecords, CsvFormat {
  /** Hands over each record with the number of the line that it starts on. */
  void read(TextFile text, ObjLongConsumer<String> records) throws IOException;

  /** Each line that is not blank. */
  record Lines() implements Format {
    /** Reads by character, where readLine would hold a line of any length in memory. */
    @Override
    public void read(TextFile text, ObjLongConsumer<String> records) throws IOException {
      Reader in = text.reader();
      StringBuilder line = new StringBuilder();
      long number = 1;
      for (int previous = 0, next = in.read(); next != -1; previous = next, next = in.read()) {
        if (next == '\r' || (next == '\n' && previous != '\r')) {
          add(line.toString(), number++, records);
          line.setLength(0);
        } else if (line.length() > Limits.RECORD_BYTES) {
          throw TextFile.tooLong(number, Limits.RECORD_BYTES);
        } else if (next != '\n' && !(next == ByteOrderMark.UTF_BOM && line.isEmpty())) {
          // Files joined with cat have a byte order mark at the start of each.
          line.append((char) next);
        }
      }
      add(line.toString(), number, records);
    }

    private static void add(String line, long number, ObjLongConsumer<String> records) {
      if (!line.isBlank()) {
        records.accept(line, number);
      }
    }
  }

  /** Each JSON value, cut as the stream itself would cut it. */
  record Json(Framing framing) implements Format {
    @Override
    public void read(TextFile text, ObjLongConsumer<String> records) throws IOException {
      ByteSource bytes = text.bytes();
      LineCounter lines = new LineCounter(bytes);
      JsonFrames.cut(
          bytes,
          framing,
          frame -> {
            long line = lines.lineOf(frame.start());
            if (frame.size() > Limits.RECORD_BYTES) {
              throw TextFile.refusal(
                  line,
                  "starts a record that is over the limit of %s bytes, or that never ends"
                      .formatted(Limits.RECORD_BYTES));
            }
            records.accept(new String(frame.bytes(bytes), UTF_8), line);
          });
    }
  }
}
