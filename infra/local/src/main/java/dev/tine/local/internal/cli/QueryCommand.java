package dev.tine.local.internal.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "query",
    description = "Call a DRPC function and print its reply.",
    footer = {"%nExample:", "  tine query words 'cat the dog jumped'"})
final class QueryCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "FUNCTION", description = "A DRPC function's name.")
  String function = "";

  @Parameters(
      index = "1..*",
      paramLabel = "ARGS",
      description = "Its arguments, joined by spaces. Put -- before any that starts with a dash.")
  List<String> args = new ArrayList<>();

  @Mixin Target target = new Target();

  @Override
  void run() {
    out().println(target.api().drpc(function, String.join(" ", args)));
  }
}
