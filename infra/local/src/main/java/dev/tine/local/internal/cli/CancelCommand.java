package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "cancel",
    description = "Take one record out of every state, once however often this is run.",
    footer = {"%nExample:", "  tine cancel REF"})
final class CancelCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "REF",
      description = "The record's ref, from `tine events`.")
  String ref = "";

  @Option(
      names = "--force",
      description =
          "Go on although a state cannot be corrected. It is then incomplete until it is rebuilt.")
  boolean force;

  @Mixin Target target = new Target();

  @Override
  void run() {
    JsonNode reply = target.api().post("/cancel?ref=" + Api.encode(ref) + "&force=" + force);
    out().println(reply.path("repeated").asBoolean() ? "It was cancelled already." : "Cancelled.");
    List<String> uncorrected = reply.path("uncorrected").valueStream().map(Grid::text).toList();
    if (!uncorrected.isEmpty()) {
      out()
          .println(
              "These states hold the record until they are rebuilt: "
                  + String.join(", ", uncorrected)
                  + ".");
    }
  }
}
