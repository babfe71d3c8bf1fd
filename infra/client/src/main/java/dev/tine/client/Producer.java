package dev.tine.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.client.internal.Api;
import dev.tine.client.internal.Mapping;
import dev.tine.client.internal.Shipment;
import dev.tine.internal.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Sends events to one stream, in batches that each count once.
 *
 * <pre>{@code
 * try (Producer producer = tine.producer("usage")) {
 *   events.forEach(producer::send);
 *   producer.flush().firstDeadLetters().forEach(System.err::println);
 * }
 * }</pre>
 *
 * <p>It holds one batch, of at most 1,000 events or 256 Ki characters, and has no thread of its
 * own. The {@link #send} that finds the batch full waits for it to commit. A batch that is not full
 * waits for {@link #flush}, so an event is safe only once a flush has returned.
 *
 * <p>A batch that has failed stays, with its idempotency key, and the next call tries it again. The
 * stack remembers a key for 15 days. Threads may share a producer, and then take turns.
 */
public final class Producer implements AutoCloseable {
  private static final int DESCRIBED = 100;

  private final Api api;
  private final String stream;
  private final UUID id;
  private final List<String> batch = new ArrayList<>();
  private final List<DeadLetter> described = new ArrayList<>();
  private Shipment shipment;
  private long eventsBefore;
  private int chars;

  /** Whether the batch has been tried. It may be partly committed, so it must not change. */
  private boolean sealed;

  private boolean closed;

  /**
   * What became of the events since the flush before. The counts are of records.
   *
   * @param applied those that reached the states
   * @param duplicates those that were dropped, for their event id or by the name of the job
   * @param dropped those of a subject who was being erased
   * @param deadLetters those that reached no state. The stack keeps them
   * @param foundDone those that a repeated request found committed. The reply that told them apart
   *     was lost, so any of them may be a dead letter: {@code GET /status} counts those too
   * @param firstDeadLetters up to five of each batch's dead letters, and 100 in all
   */
  public record Report(
      long applied,
      long duplicates,
      long dropped,
      long deadLetters,
      long foundDone,
      List<DeadLetter> firstDeadLetters) {}

  /**
   * An event that reached no state.
   *
   * @param id by which it can be replayed or discarded
   * @param event its text, as it was sent
   * @param cause why it was refused
   */
  public record DeadLetter(String id, String event, String cause) {}

  Producer(Api api, String stream, UUID id) {
    this.api = api;
    this.stream = stream;
    this.id = id;
    this.shipment = new Shipment(api, stream, id);
  }

  /**
   * Adds an event to the batch. If this throws, the event has not been added.
   *
   * @param event a String, which is sent as it is, or an object that Jackson can write as JSON
   * @throws IllegalArgumentException if its text is blank, has a line break or is over 1 MiB
   * @throws TineClientException if the batch before it could not be committed
   */
  public synchronized void send(Object event) {
    if (closed) {
      throw new IllegalStateException("The producer is closed.");
    }
    String text = asOneRecord(event);
    if (sealed
        || batch.size() == Shipment.RECORDS_PER_REQUEST
        || chars + text.length() > Shipment.CHARS_PER_REQUEST) {
      commit();
    }
    batch.add(text);
    chars += text.length();
  }

  /**
   * Returns once every event is committed, as applied or as a dead letter.
   *
   * @throws TineClientException if the batch could not be committed. A later flush reports it all
   */
  public synchronized Report flush() {
    commit();
    Report report =
        new Report(
            shipment.applied(),
            shipment.duplicates(),
            shipment.dropped(),
            shipment.deadLetters(),
            shipment.foundDone(),
            List.copyOf(described));
    described.clear();
    shipment = new Shipment(api, stream, id);
    return report;
  }

  /**
   * Gives up the batch, so that the producer can go on after a refusal that would only recur.
   *
   * @return its events. If the batch has been tried, some may be committed, and only {@code
   *     dedupeBy} keeps those from counting twice when they are sent again
   */
  public synchronized List<String> abandon() {
    List<String> events = List.copyOf(batch);
    startNextBatch();
    return events;
  }

  /** Flushes, and takes no more events. If it throws, it can be called again. */
  @Override
  public synchronized void close() {
    flush();
    closed = true;
  }

  private void commit() {
    if (batch.isEmpty()) {
      return;
    }
    sealed = true;
    for (Shipment.Letter letter : shipment.post(eventsBefore, batch, shipment.records())) {
      if (described.size() < DESCRIBED) {
        described.add(new DeadLetter(letter.id(), batch.get(letter.index()), letter.cause()));
      }
    }
    startNextBatch();
  }

  private void startNextBatch() {
    eventsBefore += batch.size();
    batch.clear();
    chars = 0;
    sealed = false;
  }

  /** The stack would cut, drop or change any other text, and say nothing. */
  static String asOneRecord(Object event) {
    String text = event instanceof String line ? line : Mapping.write(event);
    if (text.length() > Limits.RECORD_BYTES || text.getBytes(UTF_8).length > Limits.RECORD_BYTES) {
      throw new IllegalArgumentException(
          "The event is over the limit of " + Limits.RECORD_BYTES + " bytes for a record.");
    }
    if (text.isBlank() || text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0) {
      throw new IllegalArgumentException("An event must be one line that is not blank.");
    }
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw new IllegalArgumentException("The event has half of a surrogate pair in it.");
    }
    return text;
  }
}
