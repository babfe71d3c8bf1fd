package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.internal.TineException;
import dev.tine.internal.describe.TopologyDescription;
import dev.tine.local.internal.client.Api;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.client.Progress;
import dev.tine.local.internal.http.Wire;
import java.util.List;
import java.util.function.Function;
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

  @Mixin Target target = new Target();

  private long keys;

  @Override
  void run() {
    Api api = target.api();
    Function<JsonNode, String> line = JsonNode::toString;
    if (format == Format.CSV) {
      Csv csv = new Csv(keyParts(api));
      out().print(csv.header() + "\n");
      line = csv::row;
    }
    export(api, line);
    err().println("Exported " + keys + (keys == 1 ? " key." : " keys."));
  }

  private void export(Api api, Function<JsonNode, String> line) {
    try (Progress progress = new Progress(err(), "keys")) {
      api.forEachPage(
          "/state/" + Api.encode(state) + "/export",
          items -> {
            progress.clear();
            items.forEach(item -> out().print(line.apply(item) + "\n"));
            if (out().checkError()) {
              throw new CommandFailure("Could not write the output. The export is incomplete.");
            }
            keys += items.size();
            progress.show(keys);
          });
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
