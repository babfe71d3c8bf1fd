package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import dev.tine.internal.Limits;
import dev.tine.internal.records.DeadLetter;
import dev.tine.local.internal.client.Progress;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

@Command(
    name = "dead-letters",
    description = "List the records that could not be counted, and replay or discard them.",
    footer = {"%nExample:", "  tine dead-letters"})
final class DeadLettersCommand extends Subcommand {
  private static final String PATH = "/dead-letters";

  @Option(names = "--json", description = "Print JSON Lines.")
  boolean json;

  @Option(
      names = "--stream",
      paramLabel = "STREAM",
      scope = ScopeType.INHERIT,
      description = "Only those of this stream.")
  @Nullable String stream;

  @Option(
      names = "--cause",
      paramLabel = "TEXT",
      scope = ScopeType.INHERIT,
      description = "Only those whose cause has this text, in any case.")
  @Nullable String cause;

  @Mixin Target target = new Target();

  private boolean any;

  @Override
  void run() {
    target.api().forEachPage(listing(), this::list);
    if (!any) {
      err().println(isFiltered() ? "No dead letter matches." : "There are no dead letters.");
    }
  }

  private boolean isFiltered() {
    return stream != null || cause != null;
  }

  /** An unset shell variable must not widen a discard to everything. */
  private String listing() {
    require(!"".equals(stream) && !"".equals(cause), "--stream and --cause cannot be empty.");
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    if (stream != null) {
      query.add("stream=" + Api.encode(stream));
    }
    if (cause != null) {
      query.add("cause=" + Api.encode(cause));
    }
    return PATH + query;
  }

  private void list(JsonNode letters) {
    any |= !letters.isEmpty();
    if (json) {
      letters.forEach(out()::println);
    } else if (!letters.isEmpty()) {
      Grid.of(letters, "id", "stream", "arrived", "cause", "preview").print(out());
    }
  }

  @Command(
      name = "show",
      description = "Write a dead letter's original bytes to standard output.",
      footer = {"%nExample:", "  tine dead-letters show ID > record.bin"})
  void show(@Parameters(paramLabel = "ID", description = "The dead letter.") String id) {
    requireNoFilter();
    Api api = target.api();
    long offset = 0;
    JsonNode letter;
    byte[] piece;
    do {
      letter = api.get(PATH + "/" + Api.encode(id) + "?offset=" + offset);
      piece = Base64.getDecoder().decode(letter.path("data").asText());
      System.out.writeBytes(piece);
      offset += piece.length;
    } while (piece.length > 0 && offset < letter.path("size").asLong());
    if (System.out.checkError()) {
      throw new OutputFailure();
    }
  }

  @Command(
      name = "replay",
      description = {
        "Run dead letters through the topology again. Each counts once, even if this is cut short.",
        "One that fails again becomes a new dead letter, and the exit status is 1."
      },
      footer = {"%nExample:", "  tine dead-letters replay --dry-run"})
  int replay(
      @Parameters(paramLabel = "ID", arity = "0..*", description = "Default: all that are pending.")
          @Nullable List<String> ids,
      @Option(names = "--dry-run", description = "Say what would happen, and change nothing.")
          boolean dryRun) {
    Api api = target.api();
    List<String> chosen = ids == null ? pending(api) : wellFormed(ids);
    long retries = api.retries();
    List<JsonNode> replies = postInPages(api, "/replay", chosen, Map.of("dryRun", dryRun));
    long failed = total(replies, "deadLetters");
    out()
        .printf(
            dryRun
                ? "Would apply %d, fail again %d, skip %d as repeats or not pending.%n"
                : "Applied %d, failed again %d, skipped %d as repeats or not pending.%n",
            total(replies, "applied"),
            failed,
            total(replies, "duplicates"));
    if (!dryRun && api.retries() > retries && !pending(api).isEmpty()) {
      err().println("A reply was lost, and dead letters are pending: some may have failed again.");
      return 1;
    }
    return failed == 0 ? 0 : 1;
  }

  @Command(
      name = "discard",
      description = "Drop dead letters for good, uncounted.",
      footer = {"%nExample:", "  tine dead-letters discard --all"})
  void discard(
      @Parameters(paramLabel = "ID", arity = "0..*", description = "The dead letters to drop.")
          @Nullable List<String> ids,
      @Option(
              names = "--all",
              description = "Drop all that are pending, or all that --stream and --cause match.")
          boolean all) {
    require(all == (ids == null), "To discard, give either the ids or --all.");
    Api api = target.api();
    List<String> chosen = ids == null ? pending(api) : wellFormed(ids);
    long discarded = total(postInPages(api, "/discard", chosen, Map.of()), "discarded");
    out().println("Discarded " + discarded + " of " + chosen.size() + ".");
  }

  /** An id that is not pending is no mistake: an interrupted command may have resolved it. */
  private List<String> wellFormed(List<String> ids) {
    requireNoFilter();
    ids.forEach(id -> require(DeadLetter.isId(id), "'" + id + "' is not a dead letter's id."));
    return ids;
  }

  private void requireNoFilter() {
    require(!isFiltered(), "Give either ids, or --stream and --cause.");
  }

  /** Lists every id first. A replay makes new letters, which a later page would include. */
  private List<String> pending(Api api) {
    List<String> ids = new ArrayList<>();
    api.forEachPage(listing(), page -> page.forEach(letter -> ids.add(letter.path("id").asText())));
    return ids;
  }

  private List<JsonNode> postInPages(
      Api api, String action, List<String> ids, Map<String, Object> settings) {
    List<JsonNode> replies = new ArrayList<>();
    try (Progress progress = new Progress(err(), "dead letters")) {
      for (int from = 0; from < ids.size(); from += Limits.DEAD_LETTERS_PER_REQUEST) {
        int to = Math.min(from + Limits.DEAD_LETTERS_PER_REQUEST, ids.size());
        Map<String, Object> body = new HashMap<>(settings);
        body.put("ids", ids.subList(from, to));
        replies.add(api.post(PATH + action, body));
        progress.show(to, ids.size());
      }
    }
    return replies;
  }

  private static long total(List<JsonNode> replies, String field) {
    return replies.stream().mapToLong(reply -> reply.path(field).asLong()).sum();
  }
}
