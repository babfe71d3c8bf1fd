package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "close",
    description = {
      "Make every window final that ends by a time. This cannot be taken back.",
      "If it is cut short, run it again to go on."
    },
    footer = {"%nExample:", "  tine close --before 2026-04-01T00:00:00Z"})
final class CloseCommand extends Subcommand {
  @Option(
      names = "--before",
      required = true,
      paramLabel = "TIME",
      description = "A time with an offset, which is not in the future.")
  String before = "";

  @Mixin Target target = new Target();

  @Override
  void run() throws InterruptedException {
    JsonNode reply =
        new Steps(target.api(), err(), "outbox entries")
            .finish("/close?before=" + Api.encode(before));
    out().println("Every window that ends by " + before.strip() + " is final.");
    Steps.printNotes(reply, err());
  }
}
