package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import dev.tine.local.internal.client.CommandFailure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "rebuild",
    description = {
      "Compute a state anew from the history with the deployed code, while ingest goes on.",
      "If it is cut short, run it again to go on."
    },
    footer = {"%nExample:", "  tine rebuild tokens --dry-run"})
final class RebuildCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "STATE", description = "A state of the topology.")
  String state = "";

  @Option(
      names = "--dry-run",
      description = "Print the keys that would change as JSON Lines, and change none.")
  boolean dryRun;

  @Option(names = "--reopen", description = "Let closed windows change.")
  boolean reopen;

  @Option(names = "--abandon", description = "Give up a rebuild that was cut short.")
  boolean abandon;

  @Mixin Target target = new Target();

  @Override
  void run() throws InterruptedException {
    require(!abandon || !(dryRun || reopen), "With --abandon, leave out --dry-run and --reopen.");
    Steps steps = new Steps(target.api(), err(), "records replayed");
    String route =
        "/rebuild/%s?dryRun=%s&reopen=%s&abandon=%s"
            .formatted(Api.encode(state), dryRun, reopen, abandon);
    if (dryRun) {
      rehearse(steps, route);
    } else if (abandon) {
      steps.finish(route);
      out().println("Gave up the rebuild. State '" + state + "' is as it was.");
    } else {
      JsonNode reply = steps.finish(route);
      out().println("Rebuilt state '" + state + "'.");
      Steps.printNotes(reply, err());
    }
  }

  private void rehearse(Steps steps, String route) throws InterruptedException {
    JsonLines lines = new JsonLines(out());
    JsonNode last = steps.finish(route, reply -> lines.print(reply.path("changes")));
    long changed = last.path("changed").asLong();
    err().println(changed + (changed == 1 ? " key" : " keys") + " would change.");
    Steps.printNotes(last, err());
    if (lines.count() < changed) {
      throw new CommandFailure(
          ("Only %d of them are listed. Either their values are too large, or the dry run was cut"
                  + " short, and another will list them all.")
              .formatted(lines.count()));
    }
  }
}
