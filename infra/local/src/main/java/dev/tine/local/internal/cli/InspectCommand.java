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
    description =
        "Show a key's value, its cell if it has one, and the changes that are not in that.",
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
    } else {
      show(Grid.text(key), found);
    }
  }

  private void show(String key, JsonNode found) {
    if (found.hasNonNull("error")) {
      out()
          .printf(
              "%s has no value as of txid %s: %s%n",
              key, found.path("txid"), Grid.text(found.get("error")));
    } else if (!found.hasNonNull("cell") && found.path("changes").isEmpty()) {
      out()
          .printf(
              "Nothing is stored for %s in %s as of txid %s.%n", key, state, found.path("txid"));
    } else {
      out()
          .printf(
              "%s = %s as of txid %s%n", key, Grid.text(found.path("value")), found.path("txid"));
    }
    if (found.hasNonNull("cell")) {
      out().printf("%nIts cell:%n");
      Grid.of(
              Wire.JSON.createArrayNode().add(found.get("cell")),
              "value",
              "txid",
              "prev",
              "prevTxid")
          .print(out(), "  ");
    }
    if (!found.path("changes").isEmpty()) {
      out().printf("%nIts changes in runs and in the tail:%n");
      Grid.of(found.path("changes"), "txid", "kind", "value").print(out(), "  ");
    }
  }
}
