package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.client.Progress;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * Takes a close, a rebuild or an erase to its end, one request at a time. The stack keeps the
 * progress, so a command that is cut short needs no file to go on from.
 *
 * @param unit what the operation counts as it goes
 * @param pause the wait after a request that has met temporary trouble
 */
record Steps(Api api, PrintWriter err, String unit, Duration pause) {
  private static final int MOST_STALLS = 12;

  Steps(Api api, PrintWriter err, String unit) {
    this(api, err, unit, Duration.ofSeconds(2));
  }

  /** Returns the last reply. The target has its query already. */
  JsonNode finish(String target) throws InterruptedException {
    return finish(target, reply -> {});
  }

  /** Like {@link #finish(String)}, and hands over every reply. */
  JsonNode finish(String target, Consumer<JsonNode> replies) throws InterruptedException {
    try (Progress progress = new Progress(err, unit)) {
      String next = target;
      String place = "";
      int stalls = 0;
      while (true) {
        JsonNode reply = api.post(next);
        progress.clear();
        replies.accept(reply);
        if (reply.path("done").asBoolean()) {
          return reply;
        }
        progress.show(Grid.text(reply.path("phase")), reply.path("handled").asLong());
        if (reply.hasNonNull("operation")) {
          next = target + "&operation=" + reply.get("operation").asLong();
        }
        String reached =
            reply.path("phase") + " " + reply.path("handled") + " " + reply.path("changed");
        stalls = reply.hasNonNull("stopped") && reached.equals(place) ? stalls + 1 : 0;
        place = reached;
        if (stalls == MOST_STALLS) {
          throw new CommandFailure(
              "It is getting no further. %s Run the same command again to go on."
                  .formatted(reply.get("stopped").asText()));
        }
        if (reply.hasNonNull("stopped")) {
          Thread.sleep(pause.toMillis());
        }
      }
    }
  }

  /**
   * Takes a dry run to its end, and prints its changes as JSON Lines.
   *
   * @param summary says what their number means
   */
  void rehearse(String target, PrintWriter out, LongFunction<String> summary)
      throws InterruptedException {
    JsonLines lines = new JsonLines(out);
    JsonNode last = finish(target, reply -> lines.print(reply.path("changes")));
    long changed = last.path("changed").asLong();
    err.println(summary.apply(changed));
    printNotes(last, err);
    if (lines.count() < changed) {
      throw new CommandFailure(
          ("Only %d of them are listed. Either their values are too large, or the dry run was cut"
                  + " short, and another will list them all.")
              .formatted(lines.count()));
    }
  }

  /** Prints what the operation wants its caller to know. */
  static void printNotes(JsonNode reply, PrintWriter to) {
    reply.path("notes").forEach(note -> to.println(Grid.text(note)));
  }
}
