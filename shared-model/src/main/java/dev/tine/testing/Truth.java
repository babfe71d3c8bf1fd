package dev.tine.testing;

import dev.tine.OnConflict;
import dev.tine.internal.plan.StreamSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which of the records that have been sent count. It is the plain model of ingest. */
final class Truth<R> {
  private final List<Sent<R>> counted = new ArrayList<>();

  /** By event id, the text that has it. An erase leaves these. */
  private final Map<String, String> holders = new HashMap<>();

  private final Set<String> applied = new HashSet<>();

  /**
   * A record on its way.
   *
   * @param id its event id, or "" if it is no event
   * @param subject whom it is about, or ""
   */
  record Sent<R>(R record, String text, String id, String subject, Instant time, Instant arrived) {
    Sent<R> again(Instant now) {
      return new Sent<>(record, text, id, subject, time, now);
    }

    boolean isEvent() {
      return !id.isEmpty();
    }
  }

  /**
   * Takes a record that ingest has acknowledged.
   *
   * @param refusal the cause, if it has become a dead letter
   */
  void take(Sent<R> sent, StreamSpec<?> stream, Optional<String> refusal) {
    boolean hasId = sent.isEvent() && stream.hasEventIds();
    if (hasId && applied.contains(sent.text())) {
      return;
    }
    if (hasId && holders.containsKey(sent.id())) {
      if (refusal.isEmpty() && stream.onConflict() != OnConflict.KEEP_FIRST) {
        throw new AssertionError("This reuses an event id, and is no dead letter: " + sent.text());
      }
    } else if (refusal.isEmpty()) {
      counted.add(sent);
      applied.add(sent.text());
      holders.put(sent.id(), sent.text());
    } else if (refusal.get().contains("has been used by a record with other content")) {
      throw new AssertionError("No record has this event id, and it is refused: " + sent.text());
    } else if (refusal.get().startsWith("The record is late")
        && Duration.between(sent.time(), sent.arrived()).toSeconds() == 0) {
      throw new AssertionError("This came in time, and is a dead letter: " + sent.text());
    }
  }

  void cancel(Sent<R> event) {
    counted.remove(event);
    holders.remove(event.id());
  }

  void erase(String subject) {
    counted.removeIf(sent -> sent.subject().equals(subject));
  }

  /** The events that count, in the order in which they were applied. */
  List<Sent<R>> events() {
    return counted.stream().filter(Sent::isEvent).toList();
  }

  List<BillingJob.Counted<R>> records() {
    return counted.stream()
        .map(sent -> new BillingJob.Counted<>(sent.record(), sent.arrived()))
        .toList();
  }
}
