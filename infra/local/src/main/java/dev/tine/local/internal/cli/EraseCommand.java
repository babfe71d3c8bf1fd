package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "erase",
    description = {
      "Remove a subject's keys, history, outbox entries and dead letters. This cannot be taken back.",
      "If it is cut short, run it again to go on."
    },
    footer = {"%nExample:", "  tine erase acme"})
final class EraseCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "SUBJECT", description = "Whom to erase, spelled exactly.")
  String subject = "";

  @Mixin Target target = new Target();

  @Override
  void run() throws InterruptedException {
    JsonNode reply =
        new Steps(target.api(), err(), "items erased")
            .finish("/erase?subject=" + Api.encode(subject));
    out()
        .printf(
            "Erased '%s'. Items removed: %d.%n",
            Grid.text(subject), reply.path("handled").asLong());
    Steps.printNotes(reply, out());
  }
}
