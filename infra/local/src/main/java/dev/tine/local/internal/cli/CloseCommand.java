package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.tine.client.TineClientException;
import dev.tine.client.internal.Api;
import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.net.HttpURLConnection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "close",
    description = {
      "Close every window that ends by a time, and issue what has not been issued.",
      "This cannot be taken back.",
      "If it is cut short, the stack finishes it. Run it again to follow it."
    },
    footer = {"%nExample:", "  tine close --before 2026-04-01T00:00:00Z --dry-run"})
final class CloseCommand extends Subcommand {
  private static final int ENTRIES_SHOWN = 20;

  @Option(
      names = "--before",
      required = true,
      paramLabel = "TIME",
      description = "A time with an offset, which is not in the future.")
  String before = "";

  @Option(
      names = "--dry-run",
      description = "Print what would be issued as JSON Lines, and change nothing.")
  boolean dryRun;

  @Option(
      names = "--force",
      description = "Close in spite of dead letters, waiting records or an incomplete state.")
  boolean force;

  @Option(
      names = "--unattended",
      description =
          "Leave the subjects that have a dead letter to a later close, and bill the rest.")
  boolean unattended;

  @Mixin Consent consent = new Consent();

  @Mixin Target target = new Target();

  @Override
  void run() throws IOException, InterruptedException {
    Steps steps = new Steps(target.api(), err(), "outbox entries");
    if (dryRun) {
      steps.rehearse(route(true), out(), CloseCommand::wouldIssue);
      return;
    }
    consent.obtain(this, () -> preview(steps), "Nothing was closed.");
    JsonNode reply = steps.finish(route(false));
    // The stack may have finished a run that was cut short, which leaves this one nothing to issue.
    long earlier = reply.path("earlier").asLong();
    out()
        .printf(
            "Closed every window that ends by %s. Entries issued: %d%s.%n",
            before.strip(),
            reply.path("handled").asLong() + earlier,
            earlier == 0 ? "" : ", of which " + earlier + " by earlier runs");
    Steps.printNotes(reply, err());
  }

  private String route(boolean rehearsal) {
    return "/close?before=%s&dryRun=%s&force=%s".formatted(Api.encode(before), rehearsal, force)
        + (unattended ? "&unattended=true" : "");
  }

  private void preview(Steps steps) throws InterruptedException {
    err().println("Every window that ends by " + Grid.text(before.strip()) + " will be closed.");
    ArrayNode first = Wire.JSON.createArrayNode();
    try {
      JsonNode last =
          steps.finish(
              route(true),
              reply ->
                  reply
                      .path("changes")
                      .valueStream()
                      .limit(ENTRIES_SHOWN - (long) first.size())
                      .forEach(first::add));
      long entries = last.path("changed").asLong();
      err()
          .println(
              wouldIssue(entries) + (entries > first.size() ? " --dry-run lists them all." : ""));
      if (!first.isEmpty()) {
        Grid.of(first, "key", "before", "after").print(err(), "  ");
      }
      Steps.printNotes(last, err());
    } catch (TineClientException e) {
      if (e.status() != HttpURLConnection.HTTP_CONFLICT) {
        throw e;
      }
      // A key that fails the dry run must not keep the others from being issued.
      err()
          .println(
              "The dry run has failed: " + Grid.printableLines(String.valueOf(e.getMessage())));
    }
  }

  private static String wouldIssue(long entries) {
    return entries + (entries == 1 ? " entry" : " entries") + " would be issued.";
  }
}
