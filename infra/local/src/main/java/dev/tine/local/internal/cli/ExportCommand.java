package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import dev.tine.internal.TineException;
import dev.tine.internal.describe.TopologyDescription;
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
    description = "Print every key of a state with its committed value, in no set order.",
    footer = {"%nExample:", "  tine export counts > counts.csv"})
final class ExportCommand extends Subcommand {
  enum Format {
    CSV,
    JSONL
  }

  @Parameters(index = "0", paramLabel = "STATE", description = "A state of the topology.")
  String state = "";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "csv, the default, or jsonl for JSON Lines.")
  Format format = Format.CSV;

  @Option(
      names = "--window",
      paramLabel = "NAME",
      description = "Only the keys of the window with this name, such as 2026-03.")
  @Nullable String window;

  @Mixin Target target = new Target();

  private long keys;

  @Override
  void run() throws IOException {
    Api api = target.api();
    if (format == Format.CSV) {
      try (CsvExport csv = new CsvExport(keyParts(api), out())) {
        export(api, csv::add);
        csv.finish();
      }
    } else {
      export(api, item -> out().print(item + "\n"));
    }
    requireWritten();
    err().println("Exported " + keys + (keys == 1 ? " key." : " keys."));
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
            items.forEach(output);
            requireWritten();
            keys += items.size();
            progress.show(keys);
          });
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
