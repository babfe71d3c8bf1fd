package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import dev.tine.internal.TineException;
import dev.tine.internal.describe.TopologyDescription;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.client.Progress;
import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = "Print every key of a state with its committed value.",
    footer = {"%nExample:", "  tine export counts > counts.csv"})
final class ExportCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "STATE", description = "A state of the topology.")
  String state = "";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "csv, the default, or jsonl for JSON Lines.")
  OutputFormat format = OutputFormat.CSV;

  @Option(
      names = "--window",
      paramLabel = "NAME",
      description = "Only the keys of the window with this name, such as 2026-03.")
  @Nullable String window;

  @Mixin Target target = new Target();

  private long keys;
  private long failed;

  @Override
  void run() throws IOException {
    Api api = target.api();
    if (format == OutputFormat.CSV) {
      try (CsvExport csv = new CsvExport(keyParts(api), out())) {
        export(api, csv::add);
        csv.finish();
      }
    } else {
      export(api, item -> out().print(item + "\n"));
    }
    requireWritten();
    err().println("Exported " + keys + (keys == 1 ? " key." : " keys."));
    if (failed > 0) {
      throw new CommandFailure("Keys that have no value, and are left out: " + failed + ".");
    }
  }

  private void export(Api api, Consumer<JsonNode> output) {
    try (Progress progress = new Progress(err(), "keys")) {
      api.forEachPage(
          "/state/"
              + Api.encode(state)
              + "/export"
              + (window == null ? "" : "?window=" + Api.encode(window)),
          items -> {
            progress.clear();
            items.forEach(item -> take(item, output));
            requireWritten();
            progress.show(keys);
          });
    }
  }

  private void take(JsonNode item, Consumer<JsonNode> output) {
    if (item.hasNonNull("error")) {
      failed++;
      err()
          .println("Left out " + Grid.text(item.path("key")) + ": " + Grid.text(item.get("error")));
    } else {
      keys++;
      output.accept(item);
    }
  }

  private void requireWritten() {
    if (out().checkError()) {
      throw new OutputFailure();
    }
  }

  private List<String> keyParts(Api api) {
    List<TopologyDescription.StateInfo> states =
        Wire.JSON.convertValue(api.get("/topology"), TopologyDescription.class).states();
    List<String> names = states.stream().map(TopologyDescription.StateInfo::name).toList();
    if (!names.contains(state)) {
      throw TineException.notFound("state", state, names);
    }
    return states.get(names.indexOf(state)).keyParts();
  }
}
