package dev.tine.local.internal.send;

import dev.tine.client.TineClientException;
import dev.tine.client.internal.Api;
import dev.tine.client.internal.Shipment;
import dev.tine.definition.internal.Polling;
import dev.tine.internal.Limits;
import dev.tine.local.internal.client.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** Posts the records in order. */
final class HttpTransport implements Transport {
  private final Api api;
  private final String stream;
  private final Consumer<String> notes;
  private int shown;

  HttpTransport(Api api, String stream, Consumer<String> notes) {
    this.notes = notes;
    this.api = api;
    this.stream = stream;
  }

  @Override
  public String deliver(RecordFile file, UUID id, boolean again, Progress progress)
      throws IOException {
    Shipment shipment = new Shipment(api, stream, id);
    file.forEachChunk(
        Shipment.RECORDS_PER_REQUEST,
        Shipment.CHARS_PER_REQUEST,
        chunk -> {
          for (Shipment.Letter letter : post(shipment, chunk, file)) {
            if (shown++ < Limits.DEAD_LETTERS_IN_REPLY) {
              progress.clear();
              notes.accept(
                  "Dead letter from line %d: %s"
                      .formatted(
                          chunk.lines().get(letter.index()),
                          letter.cause().replaceAll("\\p{Cc}", " ")));
            }
          }
          progress.show(shipment.records(), file.size());
        });
    return remark(" Dropped as repeats: %s.", shipment.duplicates())
        + remark(
            " Found done on a retry: %s; `tine status` counts any dead letters among them.",
            shipment.foundDone())
        + remark(" Dead letters: %s; see `tine dead-letters`.", shipment.deadLetters());
  }

  private static String remark(String sentence, long count) {
    return count == 0 ? "" : sentence.replace("%s", Long.toString(count));
  }

  private static List<Shipment.Letter> post(
      Shipment shipment, RecordFile.Chunk chunk, RecordFile file) {
    try {
      return shipment.post(chunk.first(), chunk.records(), file.size() - chunk.records().size());
    } catch (TineClientException e) {
      String before = chunk.first() == 0 ? "" : " All lines before them are.";
      throw new TineClientException(
          e.status(),
          "%s\nThe send stopped at lines %d to %d, of which some may be counted.%s"
              .formatted(
                  e.getMessage(),
                  chunk.lines().get(0),
                  chunk.lines().get(chunk.lines().size() - 1),
                  before),
          e);
    }
  }

  @Override
  public Duration memory() {
    return Polling.QUEUE_RETENTION;
  }
}
