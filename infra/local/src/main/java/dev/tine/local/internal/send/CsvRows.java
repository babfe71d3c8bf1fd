package dev.tine.local.internal.send;

import dev.tine.internal.Limits;
import dev.tine.local.internal.send.ReadOptions.Quotes;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;

/** Cuts a table into rows of cells, and lets no stray quotation mark swallow a row. */
final class CsvRows {
  static final String NULL = "NULL";

  private final char delimiter;
  private final Optional<Quotes> quotes;
  private final long linesAbove;
  private final Consumer<String> notes;
  private final RowLimit limit;
  private final CSVParser parser;
  private final Iterator<CSVRecord> rows;
  private final Deque<Row> freed = new ArrayDeque<>();

  /**
   * A row, and the line that it starts on.
   *
   * @param bareNulls the cells that are NULL with no quotation marks around it
   */
  record Row(long line, List<String> cells, BitSet bareNulls) {}

  CsvRows(
      Reader in, char delimiter, Optional<Quotes> quotes, long linesAbove, Consumer<String> notes)
      throws IOException {
    this.delimiter = delimiter;
    this.quotes = quotes;
    this.linesAbove = linesAbove;
    this.notes = notes;
    this.limit = new RowLimit(in);
    this.parser = dialect(delimiter, quotes).parse(limit);
    this.rows = parser.iterator();
  }

  /** The cells of the text's first row, or none if it cannot be read with this delimiter. */
  static List<String> first(String text, char delimiter, Optional<Quotes> quotes)
      throws IOException {
    try (CSVParser parser = dialect(delimiter, quotes).parse(new StringReader(text))) {
      return parser.stream().findFirst().map(row -> row(0, row).cells()).orElse(List.of());
    } catch (UncheckedIOException notInThisDialect) {
      return List.of();
    }
  }

  /** This quote mode makes the parser tell NULL from "NULL". */
  private static CSVFormat dialect(char delimiter, Optional<Quotes> quotes) {
    CSVFormat.Builder dialect =
        CSVFormat.RFC4180
            .builder()
            .setDelimiter(delimiter)
            .setIgnoreSurroundingSpaces(true)
            .setQuoteMode(QuoteMode.ALL_NON_NULL)
            .setNullString(NULL);
    return (quotes.equals(Optional.of(Quotes.TEXT)) ? dialect.setQuote(null) : dialect).get();
  }

  private static Row row(long line, CSVRecord record) {
    Row row = new Row(line, new ArrayList<>(record.size()), new BitSet());
    for (int i = 0; i < record.size(); i++) {
      row.cells().add(record.get(i) == null ? NULL : record.get(i));
      row.bareNulls().set(i, record.get(i) == null);
    }
    return row;
  }

  /**
   * The next row.
   *
   * @param width how many cells a row has, or 0 if that is not known yet
   */
  Optional<Row> next(int width) throws IOException {
    Optional<Row> row = freed.isEmpty() ? parse() : Optional.of(freed.remove());
    if (row.isEmpty() || quotes.isPresent() || width < 2) {
      return row;
    }
    for (int i = 0; i < row.get().cells().size(); i++) {
      if (holdsRows(row.get(), i, width)) {
        free(row.get(), i);
        return Optional.of(freed.remove());
      }
    }
    return row;
  }

  private Optional<Row> parse() throws IOException {
    long line = linesAbove + parser.getCurrentLineNumber() + 1;
    limit.startRow(line);
    try {
      return rows.hasNext() ? Optional.of(row(line, rows.next())) : Optional.empty();
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        throw TextFile.refusal(
            line,
            "has a quotation mark that is not closed where its cell ends. Inside a quoted cell, write it twice, or give --quotes text if the file quotes no cells");
      }
      throw e.getCause();
    }
  }

  /**
   * Whether this cell's first line would make a whole row of the cells before it, and a later line
   * another.
   */
  private boolean holdsRows(Row row, int index, int width) {
    String cell = row.cells().get(index);
    if (cell.indexOf('\n') < 0 && cell.indexOf('\r') < 0) {
      return false;
    }
    List<List<String>> lines = lines(cell);
    int after = row.cells().size() - index - 1;
    return index + lines.get(0).size() >= width
        && (lines.get(lines.size() - 1).size() + after >= width
            || lines.stream().skip(1).anyMatch(line -> line.size() == width));
  }

  /** The cells that a quoted cell would be, line by line, if its quotation marks were text. */
  private List<List<String>> lines(String cell) {
    return ('"' + cell.replace("\"", "\"\"") + '"')
        .lines()
        .map(line -> Arrays.stream(line.split("\\" + delimiter, -1)).map(String::strip).toList())
        .toList();
  }

  /** Commas are common in a cell's text, but a row's worth of tabs is not. */
  private void free(Row row, int index) {
    List<List<String>> lines = lines(row.cells().get(index));
    long last = row.line() + lines.size() - 1;
    if (delimiter != '\t') {
      throw TextFile.refusal(
          row.line(),
          "opens a quotation mark that closes in line %d, and the lines look like rows of their own. Give --quotes text if they are, or --quotes enclose if they are one cell"
              .formatted(last));
    }
    notes.accept(
        "Lines %d to %d are rows of their own, and their quotation marks are read as text."
            .formatted(row.line(), last));
    for (int i = lines.size() - 1; i >= 0; i--) {
      Row whole = new Row(row.line() + i, new ArrayList<>(), new BitSet());
      if (i == 0) {
        copy(row, 0, index, whole);
      }
      for (String cell : lines.get(i)) {
        whole.bareNulls().set(whole.cells().size(), cell.equals(NULL));
        whole.cells().add(cell);
      }
      if (i == lines.size() - 1) {
        copy(row, index + 1, row.cells().size(), whole);
      }
      freed.addFirst(whole);
    }
  }

  private static void copy(Row from, int start, int end, Row to) {
    for (int i = start; i < end; i++) {
      to.bareNulls().set(to.cells().size(), from.bareNulls().get(i));
      to.cells().add(from.cells().get(i));
    }
  }

  /** Stops the parser before a quotation mark that never closes makes it hold the whole file. */
  private static final class RowLimit extends FilterReader {
    private long line;
    private long taken;

    RowLimit(Reader in) {
      super(in);
    }

    void startRow(long at) {
      line = at;
      taken = 0;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      // Twice the limit leaves room for what the parser reads ahead.
      if (taken > 2L * Limits.RECORD_BYTES) {
        throw TextFile.refusal(
            line,
            "starts a row that is over the limit of %s bytes, or has a quotation mark that is never closed. Give --quotes text if the file quotes no cells"
                .formatted(Limits.RECORD_BYTES));
      }
      int count = super.read(buffer, offset, length);
      taken += count;
      return count;
    }
  }
}
