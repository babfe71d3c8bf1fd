package dev.tine.local.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.local.internal.http.Wire;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prints an export as CSV. The header depends on every value for as long as all of them are objects
 * with the same fields, so such items wait on disk. Any others are printed as they come.
 */
final class CsvExport implements AutoCloseable {
  private final List<String> keyParts;
  private final PrintWriter out;
  private final ValueColumns columns = new ValueColumns();
  private final FileChannel spool;
  private final Writer waiting;

  /** Null until the header has been printed. */
  private @Nullable Csv csv;

  CsvExport(List<String> keyParts, PrintWriter out) throws IOException {
    this.keyParts = keyParts;
    this.out = out;
    this.spool =
        FileChannel.open(
            Files.createTempFile("tine-export-", ".jsonl"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    this.waiting = Channels.newWriter(spool, UTF_8);
  }

  void add(JsonNode item) {
    if (csv != null) {
      out.print(csv.row(item) + "\n");
      return;
    }
    try {
      waiting.write(item + "\n");
      columns.add(item.path("value"));
      if (columns.isWhole()) {
        finish();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Prints the header and the items that wait, unless that has been done. */
  void finish() throws IOException {
    if (csv != null) {
      return;
    }
    csv = new Csv(keyParts, columns);
    out.print(csv.header() + "\n");
    waiting.flush();
    BufferedReader items = new BufferedReader(Channels.newReader(spool.position(0), UTF_8));
    for (String item = items.readLine(); item != null; item = items.readLine()) {
      add(Wire.JSON.readTree(item));
    }
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }
}
