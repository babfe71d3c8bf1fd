package dev.tine.local.internal.send;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tine.internal.Limits;
import dev.tine.internal.codec.CloudEventDecoder;
import dev.tine.internal.codec.Field;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.http.Wire;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** A table with a header, each row of which becomes one JSON record. */
final class CsvFormat implements Format {
  private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

  /** How far down the header may be, under a title and the like. */
  private static final int HEADER_LINES = 20;

  private static final int HEAD_CHARS = 64 << 10;
  private static final Field VERSION =
      new Field(List.of(CloudEventDecoder.VERSION), Field.Kind.TEXT);

  private final CsvColumns columns;
  private final Optional<ReadOptions.DecimalMark> decimalMark;
  private final Consumer<String> notes;

  /**
   * The line that is most like a header.
   *
   * @param known how many of its cells are known headers or, if none is known, how many it has
   */
  private record Header(int line, char delimiter, long known) {}

  CsvFormat(List<Field> fields, ReadOptions options, Consumer<String> notes) {
    this.columns = new CsvColumns(fields, options.columns());
    this.decimalMark = options.decimalMark();
    this.notes = notes;
  }

  /** Whether a line near the top names several fields, which no other kind of file does. */
  boolean fits(TextFile text) throws IOException {
    return header(text).known() > 1;
  }

  @Override
  public void read(TextFile text, ObjLongConsumer<String> records) throws IOException {
    Header header = header(text);
    if (header.line() == 0) {
      return;
    }
    if (header.known() == 0) {
      throw new CommandFailure(
          "The file has no header that names a field. The stream's fields are %s. Add a header, or match its columns with --column. Nothing was sent."
              .formatted(CsvColumns.names(columns.fields())));
    }
    BufferedReader in = text.reader();
    for (int line = 1; line < header.line(); line++) {
      String above = in.readLine();
      if (above.chars().anyMatch(Character::isLetterOrDigit) && !above.startsWith("sep=")) {
        notes.accept("Line " + line + " is above the header, and is left out.");
      }
    }
    new Rows(in, header).read(records);
  }

  private Header header(TextFile text) throws IOException {
    char[] head = new char[HEAD_CHARS];
    int length = Math.max(0, text.reader().read(head));
    List<String> lines = new String(head, 0, length).lines().limit(HEADER_LINES).toList();
    boolean anyHeader = columns.fields().isEmpty();
    Header best = new Header(0, ',', 0);
    for (int i = 0; i < lines.size() && !(anyHeader && best.known() > 0); i++) {
      if (lines.get(i).isBlank() || lines.get(i).startsWith("sep=")) {
        continue;
      }
      for (char delimiter : DELIMITERS) {
        List<String> cells = cells(lines.get(i), delimiter);
        long known = anyHeader ? cells.size() : columns.known(cells);
        best =
            known > best.known() || best.line() == 0 ? new Header(i + 1, delimiter, known) : best;
      }
    }
    return best;
  }

  private static List<String> cells(String line, char delimiter) throws IOException {
    try (CSVParser parser = dialect(delimiter).parse(new StringReader(line))) {
      return parser.getRecords().stream().flatMap(CSVRecord::stream).toList();
    } catch (UncheckedIOException notInThisDialect) {
      return List.of();
    }
  }

  private static CSVFormat dialect(char delimiter) {
    return CSVFormat.RFC4180
        .builder()
        .setDelimiter(delimiter)
        .setIgnoreSurroundingSpaces(true)
        .get();
  }

  /** One pass over the header and the rows under it. */
  private final class Rows {
    private final RowLimit limit;
    private final CSVParser parser;
    private final Iterator<CSVRecord> rows;
    private final CsvNumbers numbers;
    private final long linesAbove;
    private long line;

    Rows(Reader in, Header header) throws IOException {
      limit = new RowLimit(in);
      parser = dialect(header.delimiter()).parse(limit);
      rows = parser.iterator();
      numbers = new CsvNumbers(decimalMark, header.delimiter());
      linesAbove = header.line() - 1L;
    }

    void read(ObjLongConsumer<String> records) throws IOException {
      List<String> header = next().orElseThrow();
      List<Field> supplied = columns.fields().contains(VERSION) ? List.of(VERSION) : List.of();
      Map<Integer, Field> fields = columns.match(header, line, supplied, notes);
      for (Optional<List<String>> row = next(); row.isPresent(); row = next()) {
        // Files joined with cat have a header at the start of each.
        if (width(row.get()) > 0 && !isSame(row.get(), header)) {
          requireWidth(row.get(), width(header));
          ObjectNode record = Wire.JSON.createObjectNode();
          supplied.forEach(version -> put(record, version, "1.0"));
          List<String> cells = row.get();
          fields.forEach((index, field) -> put(record, field, cells.get(index)));
          records.accept(record.toString(), line);
        }
      }
    }

    private Optional<List<String>> next() throws IOException {
      line = linesAbove + parser.getCurrentLineNumber() + 1;
      limit.startRow(line);
      try {
        return rows.hasNext() ? Optional.of(rows.next().toList()) : Optional.empty();
      } catch (UncheckedIOException e) {
        if (e.getCause() instanceof CSVException) {
          throw TextFile.refusal(
              line,
              "has a quotation mark that is not closed where its cell ends. Inside a quoted cell, write it twice");
        }
        throw e.getCause();
      }
    }

    /** A delimiter too many or too few would put cells under the wrong headers. */
    private void requireWidth(List<String> row, int headers) {
      if (row.size() < headers || width(row) > headers) {
        throw TextFile.refusal(
            line,
            "has %s cells, and the header has %s. Put a cell that holds the delimiter in quotation marks, and remove any line that is not a record"
                .formatted(row.size(), headers));
      }
    }

    private void put(ObjectNode record, Field field, String cell) {
      if (cell.isEmpty()) {
        return;
      }
      ObjectNode parent = record;
      for (String name : field.path().subList(0, field.path().size() - 1)) {
        parent = parent.withObjectProperty(name);
      }
      parent.set(field.path().get(field.path().size() - 1), value(field.kind(), cell));
    }

    /** A cell that is not of its field's kind stays text, and the stream says what is wrong. */
    private JsonNode value(Field.Kind kind, String cell) {
      Optional<JsonNode> typed =
          switch (kind) {
            case TEXT -> Optional.empty();
            case NUMBER, TIME -> numbers.read(cell.strip(), line).map(DecimalNode::valueOf);
            case BOOLEAN -> bool(cell.strip());
            case JSON -> json(cell);
          };
      return typed.orElseGet(() -> TextNode.valueOf(cell));
    }
  }

  private static Optional<JsonNode> bool(String cell) {
    return cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")
        ? Optional.of(BooleanNode.valueOf(Boolean.parseBoolean(cell)))
        : Optional.empty();
  }

  private static Optional<JsonNode> json(String cell) {
    try {
      return Optional.of(
              Wire.JSON
                  .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                  .with(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
                  .readTree(cell))
          .filter(JsonNode::isContainerNode);
    } catch (JsonProcessingException notJson) {
      return Optional.empty();
    }
  }

  /** The number of cells up to the last that is not blank. */
  private static int width(List<String> row) {
    int width = row.size();
    while (width > 0 && row.get(width - 1).isBlank()) {
      width--;
    }
    return width;
  }

  private static boolean isSame(List<String> row, List<String> header) {
    return row.size() == header.size()
        && row.subList(1, row.size()).equals(header.subList(1, row.size()))
        && row.get(0).replaceAll("[\\uFEFF\"]", "").equals(header.get(0));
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
            "starts a row that is over the limit of %s bytes, or has a quotation mark that is never closed"
                .formatted(Limits.RECORD_BYTES));
      }
      int count = super.read(buffer, offset, length);
      taken += count;
      return count;
    }
  }
}
