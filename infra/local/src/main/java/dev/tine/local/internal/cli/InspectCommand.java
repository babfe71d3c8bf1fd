package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import dev.tine.local.internal.http.Wire;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "inspect",
    description = "Show a key's committed value, and its cell on each lane.",
    footer = {"%nExample:", "  tine inspect counts the"})
final class InspectCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "STATE", description = "A state of the topology.")
  String state = "";

  @Parameters(
      index = "1..*",
      paramLabel = "KEY",
      description = "The key, an argument for each of its parts. A global state has none.")
  List<String> parts = new ArrayList<>();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Mixin Target target = new Target();

  @Override
  void run() {
    String key = parts.size() == 1 ? parts.get(0) : Wire.JSON.valueToTree(parts).toString();
    JsonNode found =
        target.api().get("/state/" + Api.encode(state) + "/cells?key=" + Api.encode(key));
    if (json) {
      out().println(found);
    } else if (found.path("cells").isEmpty()) {
      out().println(Grid.text(key) + " has no cells in " + state + ".");
    } else {
      out().printf("%s = %s%n%n", Grid.text(key), Grid.text(found.path("value")));
      Grid.of(found.path("cells"), "lane", "value", "txid", "prev", "prevTxid", "committed")
          .print(out());
    }
  }
}
