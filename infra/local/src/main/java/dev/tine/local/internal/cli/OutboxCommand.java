package dev.tine.local.internal.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "outbox",
    description =
        "Print the entries of the outbox as JSON Lines, delivered or not, in no set order.",
    footer = {"%nExample:", "  tine outbox"})
final class OutboxCommand extends Subcommand {
  @Mixin Target target = new Target();

  @Override
  void run() {
    JsonLines lines = new JsonLines(out());
    target.api().forEachPage("/outbox", lines::print);
    if (lines.count() == 0) {
      err().println("The outbox has no entries.");
    }
  }
}
