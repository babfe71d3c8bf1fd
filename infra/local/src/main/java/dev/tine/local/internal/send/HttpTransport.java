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
import java.util.function.Consumer;

/** Posts the records in order. */
final class HttpTransport implements Transport {
  private static final String ERASED = " Dropped since their subject was being erased: %s.";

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
  public String deliver(RecordFile file, Attempt attempt, Progress progress) throws IOException {
    Shipment shipment = new Shipment(api, stream, attempt.id());
    file.forEachChunk(
        Shipment.RECORDS_PER_REQUEST,
        Shipment.CHARS_PER_REQUEST,
        chunk -> {
          long before = shipment.deadLetters();
          List<Shipment.Letter> letters = post(shipment, chunk, file, attempt.resumed());
          attempt.deadLetters().accept(shipment.deadLetters() - before);
          for (Shipment.Letter letter : letters) {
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
        + remark(ERASED, shipment.dropped())
        + remark(
            " Found done on a retry: %s; `tine status` counts any dead letters among them.",
            shipment.foundDone())
        + remark(" Dead letters: %s; see `tine dead-letters`.", shipment.deadLetters());
  }

  private static String remark(String sentence, long count) {
    return count == 0 ? "" : sentence.replace("%s", Long.toString(count));
  }

  private static List<Shipment.Letter> post(
      Shipment shipment, RecordFile.Chunk chunk, RecordFile file, boolean resumed) {
    try {
      return shipment.post(chunk.first(), chunk.records(), file.size() - chunk.records().size());
    } catch (TineClientException e) {
      int unsent = file.size() - chunk.first() - chunk.records().size();
      throw new TineClientException(
          e.status(),
          "%s\nThe send stopped at lines %d to %d, of which some may be counted.%s%s"
              .formatted(
                  e.getMessage(),
                  chunk.lines().get(0),
                  chunk.lines().get(chunk.lines().size() - 1),
                  chunk.first() == 0 ? "" : account(shipment, resumed),
                  remark(" Records after them, which were not sent: %s.", unsent)),
          e);
    }
  }

  /** What became of the records so far. The stack does not say that of one it has seen before. */
  private static String account(Shipment shipment, boolean resumed) {
    long seen = shipment.foundDone() + (resumed ? shipment.duplicates() : 0);
    return " Of the records before them, %d were counted, and %d were not and are dead letters."
            .formatted(shipment.applied(), shipment.deadLetters())
        + remark(" Dropped as repeats: %s.", resumed ? 0 : shipment.duplicates())
        + remark(ERASED, shipment.dropped())
        + remark(" Sent before, and then counted or made dead letters: %s.", seen);
  }

  @Override
  public Duration memory() {
    return Polling.QUEUE_RETENTION;
  }
}
