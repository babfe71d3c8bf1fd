package dev.tine.client.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.internal.ingest.Ingestor;
import java.util.List;
import java.util.UUID;

/**
 * Requests to one stream over which the failure limit is judged, and the sums of their replies. A
 * request's idempotency key is the sender's id and the number of records before it.
 */
public final class Shipment {
  // These must never change. A send that an earlier release began would be cut differently, and its
  // idempotency keys would be refused for coming with other bodies.
  public static final int RECORDS_PER_REQUEST = 1_000;
  public static final int CHARS_PER_REQUEST = 256 << 10;

  private final Api api;
  private final String stream;
  private final UUID id;
  private long lastTried = -1;
  private long records;
  private long applied;
  private long duplicates;
  private long dropped;
  private long foundDone;
  private long deadLetters;
  private long failures;

  /** A dead letter, with the index of its record in the request. */
  public record Letter(String id, int index, String cause) {}

  public Shipment(Api api, String stream, UUID id) {
    this.api = api;
    this.stream = stream;
    this.id = id;
  }

  /**
   * Commits one request, and returns the first of its dead letters.
   *
   * @param first how many records the sender had before these
   * @param others how many records the shipment is known to have besides these
   */
  public List<Letter> post(long first, List<String> request, long others) {
    boolean triedBefore = lastTried == first;
    lastTried = first;
    Api.Sent sent =
        api.send(stream, request, id + "-" + first, new Ingestor.Elsewhere(others, failures));
    JsonNode reply = sent.reply();
    records += request.size();
    applied += reply.path("applied").asLong();
    dropped += reply.path("dropped").asLong();
    failures += reply.path("failures").asLong();
    deadLetters += reply.path("deadLetters").asLong();
    if (triedBefore || sent.repeated()) {
      foundDone += reply.path("duplicates").asLong();
    } else {
      duplicates += reply.path("duplicates").asLong();
    }
    return reply
        .path("firstDeadLetters")
        .valueStream()
        .map(
            letter ->
                new Letter(
                    letter.path("id").asText(),
                    indexOfLine(request, letter.path("line").asLong()),
                    letter.path("cause").asText()))
        .toList();
  }

  /** The record that has this line of the request's body. */
  private static int indexOfLine(List<String> request, long line) {
    int index = 0;
    long linesSoFar = request.get(0).lines().count();
    while (linesSoFar < line && index + 1 < request.size()) {
      linesSoFar += request.get(++index).lines().count();
    }
    return index;
  }

  public long records() {
    return records;
  }

  public long applied() {
    return applied;
  }

  public long duplicates() {
    return duplicates;
  }

  /** The records of a subject who was being erased. */
  public long dropped() {
    return dropped;
  }

  /** The records that a repeated request found committed, of which some may be dead letters. */
  public long foundDone() {
    return foundDone;
  }

  public long deadLetters() {
    return deadLetters;
  }
}
