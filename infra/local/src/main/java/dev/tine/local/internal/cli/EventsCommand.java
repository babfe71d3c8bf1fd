package dev.tine.local.internal.cli;

import dev.tine.client.internal.Api;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "events",
    description = "Print the records in a subject's history as JSON Lines, roughly by time.",
    footer = {"%nExample:", "  tine events acme --from 2026-03-01T00:00:00Z"})
final class EventsCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "SUBJECT", description = "Whom the records are about.")
  String subject = "";

  @Option(names = "--from", paramLabel = "TIME", description = "Only those of this time or later.")
  @Nullable String from;

  @Option(names = "--to", paramLabel = "TIME", description = "Only those from before this time.")
  @Nullable String to;

  @Mixin Target target = new Target();

  @Override
  void run() {
    JsonLines lines = new JsonLines(out());
    String query = "subject=" + Api.encode(subject) + bound("from", from) + bound("to", to);
    target.api().forEachPage("/events?" + query, lines::print);
    if (lines.count() == 0) {
      err().println("The history has no such records.");
    }
  }

  /** The route takes an empty bound for none, which would hide an unset variable in a script. */
  private String bound(String name, @Nullable String time) {
    require(time == null || !time.isBlank(), "--" + name + " is blank.");
    return time == null ? "" : "&" + name + "=" + Api.encode(time);
  }
}
