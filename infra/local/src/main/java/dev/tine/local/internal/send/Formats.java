package dev.tine.local.internal.send;

import dev.tine.internal.codec.Framing;
import dev.tine.internal.describe.TopologyDescription.Input;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.send.ReadOptions.Kind;
import java.io.IOException;
import java.io.Reader;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;

/** Chooses how to read a file, from what the user has said and what the stream takes. */
record Formats(Input stream, ReadOptions options) {
  private static final Pattern CSV_NAME = Pattern.compile("(?is).*\\.(csv|tsv)(\\.gz)?");

  /** Whether each line is a record, which is known before the file is read. */
  boolean areLines() {
    return options
        .kind()
        .map(kind -> kind == Kind.LINES)
        .orElse(stream.framing() == Framing.LINES && !hasCsvOptions());
  }

  Format choose(TextFile text, Consumer<String> notes) throws IOException {
    CsvFormat csv = new CsvFormat(stream.fields(), options, notes);
    boolean isCsv =
        options.kind().isPresent()
            ? options.kind().get() == Kind.CSV
            : hasCsvOptions() || isTable(text, csv);
    if (isCsv) {
      return csv;
    }
    if (hasCsvOptions()) {
      throw new CommandFailure(
          "--column, --decimal-mark and --quotes are for CSV. Nothing was sent.");
    }
    boolean asWritten = options.values().equals(ReadOptions.Values.UNSAID);
    if (areLines()) {
      if (!asWritten) {
        throw new CommandFailure(
            "--zone, --time-format, --null, --set and --normalize are for CSV and JSON, and each line of this file would be a record. Give --format to choose. Nothing was sent.");
      }
      return new Format.Lines();
    }
    Format.Json json =
        new Format.Json(stream.framing() == Framing.LINES ? Framing.JSON : stream.framing());
    return asWritten && stream.fields().isEmpty()
        ? json
        : new JsonRecords(json, stream.fields(), options.values(), notes);
  }

  private boolean hasCsvOptions() {
    return !options.table().equals(ReadOptions.Table.UNSAID);
  }

  private boolean isTable(TextFile text, CsvFormat csv) throws IOException {
    return !stream.fields().isEmpty()
        && !startsAsJson(text)
        && (CSV_NAME.matcher(options.name()).matches() || csv.fits(text));
  }

  private static boolean startsAsJson(TextFile text) throws IOException {
    Reader in = text.reader();
    int first = in.read();
    while (Character.isWhitespace(first) || first == ByteOrderMark.UTF_BOM) {
      first = in.read();
    }
    return first == '{' || first == '[';
  }
}
