package dev.tine.local.internal.send;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.definition.internal.Polling;
import dev.tine.local.internal.client.Api;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.client.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;

/** Posts the records in order. A request's idempotency key is the send's id and its place in it. */
final class HttpTransport implements Transport {
  // These must never change. A send that an earlier release began would be cut differently, and its
  // idempotency keys would be refused for coming with other bodies.
  private static final int RECORDS_PER_REQUEST = 1_000;
  private static final int CHARS_PER_REQUEST = 256 << 10;

  private final Api api;
  private final String stream;
  private long duplicates;
  private long retried;
  private long deadLetters;

  HttpTransport(Api api, String stream) {
    this.api = api;
    this.stream = stream;
  }

  @Override
  public String deliver(RecordFile file, UUID id, boolean again, Progress progress)
      throws IOException {
    file.forEachChunk(
        RECORDS_PER_REQUEST,
        CHARS_PER_REQUEST,
        chunk -> {
          long retries = api.retries();
          JsonNode reply = post(chunk, id + "-" + chunk.first());
          if (api.retries() == retries) {
            duplicates += reply.path("duplicates").asLong();
          } else {
            retried += reply.path("duplicates").asLong();
          }
          deadLetters += reply.path("deadLetters").asLong();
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

  private JsonNode post(RecordFile.Chunk chunk, String key) {
    try {
      return api.send(stream, chunk.records(), key);
    } catch (CommandFailure e) {
      String before = chunk.first() == 0 ? "" : " All lines before them are.";
      throw new CommandFailure(
          e.status(),
          "%s\nThe send stopped at lines %d to %d, of which some may be counted.%s"
              .formatted(e.getMessage(), chunk.firstLine(), chunk.lastLine(), before));
    }
  }

  @Override
  public Duration memory() {
    return Polling.QUEUE_RETENTION;
  }
}
