package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "erase",
    description = {
      "Remove a subject's keys, history, outbox entries and dead letters. This cannot be taken back.",
      "If it is cut short, the stack finishes it. Run it again to follow it."
    },
    footer = {"%nExample:", "  tine erase acme"})
final class EraseCommand extends Subcommand {
  private static final int MOST_COUNTED = 10_000;

  @Parameters(index = "0", paramLabel = "SUBJECT", description = "Whom to erase, spelled exactly.")
  String subject = "";

  @Mixin Consent consent = new Consent();

  @Mixin Target target = new Target();

  @Override
  void run() throws IOException, InterruptedException {
    Api api = target.api();
    String query = "?subject=" + Api.encode(subject);
    consent.obtain(this, () -> preview(api, query), "Nothing was erased.");
    JsonNode reply = new Steps(api, err(), "items erased").finish("/erase" + query);
    // If it has found nothing, a note says so.
    if (reply.path("handled").asLong() > 0) {
      out().printf("Erased '%s'.%n", Grid.text(subject));
    }
    Steps.printNotes(reply, out());
  }

  private void preview(Api api, String query) {
    JsonNode topology = api.get("/topology");
    err()
        .printf(
            "The keys, history, outbox entries and dead letters of '%s' will be removed from %s.%n",
            Grid.text(subject), Grid.text(topology.path("name")));
    if (!topology.path("history").isEmpty()) {
      err().println("  Records in the history: " + count(api, "/events" + query));
    }
    if (!topology.path("outbox").isEmpty()) {
      err().println("  Entries in the outbox: " + count(api, "/outbox" + query));
    }
  }

  private static String count(Api api, String listing) {
    long found = api.pages(listing).flatMap(JsonNode::valueStream).limit(MOST_COUNTED).count();
    return found + (found == MOST_COUNTED ? " or more" : "");
  }
}
