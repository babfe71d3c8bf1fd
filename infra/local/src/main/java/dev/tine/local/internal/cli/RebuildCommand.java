package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "rebuild",
    description = {
      "Compute a state anew from the history with the deployed code, while ingest goes on.",
      "If it is cut short, the stack finishes it. Run it again to follow it."
    },
    footer = {"%nExample:", "  tine rebuild tokens --dry-run"})
final class RebuildCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "STATE", description = "A state of the topology.")
  String state = "";

  @Option(
      names = "--dry-run",
      description = "Print the keys that would change as JSON Lines, and change none.")
  boolean dryRun;

  @Option(names = "--reopen", description = "Let windows change that are final.")
  boolean reopen;

  @Option(
      names = "--fresh-lookups",
      description = "Look values up as they are today, and not as each record saw them.")
  boolean freshLookups;

  @Option(names = "--abandon", description = "Give up a rebuild that has not finished.")
  boolean abandon;

  @Mixin Target target = new Target();

  @Override
  void run() throws InterruptedException {
    require(
        !abandon || !(dryRun || reopen || freshLookups),
        "With --abandon, leave out --dry-run, --reopen and --fresh-lookups.");
    Steps steps = new Steps(target.api(), err(), "records replayed");
    String route =
        "/rebuild/%s?dryRun=%s&reopen=%s&freshLookups=%s&abandon=%s"
            .formatted(Api.encode(state), dryRun, reopen, freshLookups, abandon);
    if (dryRun) {
      steps.rehearse(
          route, out(), changed -> changed + (changed == 1 ? " key" : " keys") + " would change.");
    } else if (abandon) {
      steps.finish(route);
      out().println("Gave up the rebuild. State '" + state + "' is as it was.");
    } else {
      JsonNode reply = steps.finish(route);
      out().println("Rebuilt state '" + state + "'.");
      Steps.printNotes(reply, err());
    }
  }
}
