package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tine.local.internal.http.Wire;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "statements",
    description =
        "Print the entries that closes have issued. A key's values add up to its last total.",
    footer = {"%nExample:", "  tine statements acme > acme.csv"})
final class StatementsCommand extends Subcommand {
  private static final List<String> COLUMNS =
      List.of("close", "subject", "name", "key", "value", "total", "adjustment", "lines", "id");

  @Parameters(arity = "0..1", paramLabel = "SUBJECT", description = "Only this subject's entries.")
  @Nullable String subject;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "csv, the default, or jsonl for JSON Lines.")
  OutputFormat format = OutputFormat.CSV;

  @Option(
      names = "--period",
      paramLabel = "NAME",
      description = "Only the periods whose names start with this, such as 2026-03 for a month's.")
  String period = "";

  @Option(
      names = "--after",
      paramLabel = "CLOSE",
      description =
          "Only what later closes have issued, with their adjustments of earlier periods.")
  long after;

  @Mixin Target target = new Target();

  private long entries;

  @Override
  void run() {
    // This reads the first page, so a refusal comes before the header.
    Stream<JsonNode> pages = target.api().pages(OutboxCommand.route(this, subject));
    if (format == OutputFormat.CSV) {
      out().print(Csv.line(COLUMNS) + "\n");
    }
    pages.forEachOrdered(this::print);
    if (entries == 0) {
      err()
          .println(
              "No close has issued "
                  + (subject == null && period.isEmpty() && after == 0 ? "an" : "such an")
                  + " entry.");
    }
  }

  private void print(JsonNode page) {
    for (JsonNode entry : page) {
      // An alert has no close, which reads as 0.
      if (entry.path("close").asLong() > Math.max(0, after)
          && entry.at("/key/1").asText().startsWith(period)) {
        JsonNode row = row(entry);
        out().print((format == OutputFormat.CSV ? csv(row) : Grid.text(row.toString())) + "\n");
        entries++;
      }
    }
    if (out().checkError()) {
      throw new OutputFailure();
    }
  }

  /** Every row has every column. A key's first entry has its whole total as the value. */
  private static JsonNode row(JsonNode entry) {
    boolean adjustment = entry.path("adjustment").asBoolean();
    ObjectNode row = Wire.JSON.createObjectNode();
    COLUMNS.forEach(column -> row.set(column, entry.get(column)));
    return row.put("adjustment", adjustment)
        .set("total", entry.get(adjustment ? "total" : "value"));
  }

  private static String csv(JsonNode row) {
    return Csv.line(row.valueStream().map(cell -> cell.isNull() ? "" : Csv.text(cell)).toList());
  }
}
