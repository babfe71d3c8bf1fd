package dev.tine.local.internal.send;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.definition.internal.Polling;
import dev.tine.internal.Limits;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.local.internal.client.Api;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.client.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;

/** Posts the records in order. A request's idempotency key is the send's id and its place in it. */
final class HttpTransport implements Transport {
  // These must never change. A send that an earlier release began would be cut differently, and its
  // idempotency keys would be refused for coming with other bodies.
  private static final int RECORDS_PER_REQUEST = 1_000;
  private static final int CHARS_PER_REQUEST = 256 << 10;

  private final Api api;
  private final String stream;
  private final Consumer<String> notes;
  private int shown;
  private long duplicates;
  private long retried;
  private long deadLetters;
  private long failures;

  HttpTransport(Api api, String stream, Consumer<String> notes) {
    this.notes = notes;
    this.api = api;
    this.stream = stream;
  }

  @Override
  public String deliver(RecordFile file, UUID id, boolean again, Progress progress)
      throws IOException {
    duplicates = 0;
    retried = 0;
    deadLetters = 0;
    failures = 0;
    file.forEachChunk(
        RECORDS_PER_REQUEST,
        CHARS_PER_REQUEST,
        chunk -> {
          long retries = api.retries();
          Ingestor.Elsewhere rest =
              new Ingestor.Elsewhere(file.size() - chunk.records().size(), failures);
          JsonNode reply = post(chunk, id + "-" + chunk.first(), rest);
          failures += reply.path("failures").asLong();
          if (api.retries() == retries) {
            duplicates += reply.path("duplicates").asLong();
          } else {
            retried += reply.path("duplicates").asLong();
          }
          deadLetters += reply.path("deadLetters").asLong();
          for (JsonNode letter : reply.path("firstDeadLetters")) {
            if (shown++ < Limits.DEAD_LETTERS_IN_REPLY) {
              progress.clear();
              notes.accept(
                  "Dead letter from line %d: %s"
                      .formatted(
                          lineInFile(chunk, letter.path("line").asLong()),
                          letter.path("cause").asText().replaceAll("\\p{Cc}", " ")));
            }
          }
          progress.show((long) chunk.first() + chunk.records().size(), file.size());
        });
    return (duplicates == 0 ? "" : " Dropped as repeats: " + duplicates + ".")
        + (retried == 0
            ? ""
            : " Found done on a retry: "
                + retried
                + "; `tine status` counts any dead letters among them.")
        + (deadLetters == 0 ? "" : " Dead letters: " + deadLetters + "; see `tine dead-letters`.");
  }

  /** The line of the file on which the record starts that has this line of the request's body. */
  private static long lineInFile(RecordFile.Chunk chunk, long lineInBody) {
    int index = 0;
    long linesSoFar = chunk.records().get(0).lines().count();
    while (linesSoFar < lineInBody && index + 1 < chunk.records().size()) {
      linesSoFar += chunk.records().get(++index).lines().count();
    }
    return chunk.lines().get(index);
  }

  private JsonNode post(RecordFile.Chunk chunk, String key, Ingestor.Elsewhere rest) {
    try {
      return api.send(stream, chunk.records(), key, rest);
    } catch (CommandFailure e) {
      String before = chunk.first() == 0 ? "" : " All lines before them are.";
      throw new CommandFailure(
          e.status(),
          "%s\nThe send stopped at lines %d to %d, of which some may be counted.%s"
              .formatted(
                  e.getMessage(),
                  chunk.lines().get(0),
                  chunk.lines().get(chunk.lines().size() - 1),
                  before));
    }
  }

  @Override
  public Duration memory() {
    return Polling.QUEUE_RETENTION;
  }
}
