package dev.tine.testing;

import dev.tine.testing.Truth.Sent;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Makes up what a job's producers send, with their lateness and their repeats. */
final class Producers<R> {
  private final Supplier<BillingJob<R>> job;
  private final ManualClock clock;
  private final RandomGenerator random;
  private final List<Sent<R>> events = new ArrayList<>();

  private int count;

  Producers(Supplier<BillingJob<R>> job, ManualClock clock, RandomGenerator random) {
    this.job = job;
    this.clock = clock;
    this.random = random;
  }

  /** A new event. One in four is late, by up to the given time. */
  Sent<R> event(String subject, Duration latest) {
    Instant time = clock.instant().truncatedTo(ChronoUnit.SECONDS);
    if (random.nextInt(4) == 0) {
      time = time.minusSeconds(random.nextLong(1 + random.nextLong(latest.toSeconds())));
    }
    return event("e" + ++count, subject, time);
  }

  /** A new event with the subject and the time of another. */
  Sent<R> twin(Sent<R> other) {
    return event("e" + ++count, other.subject(), other.time());
  }

  /** Another event under the id of one that has been sent. */
  Sent<R> correction(Sent<R> wrong) {
    return event(wrong.id(), wrong.subject(), wrong.time());
  }

  /** A copy of any earlier event, and more likely of a recent one. */
  Optional<Sent<R>> repeat() {
    if (events.isEmpty()) {
      return Optional.empty();
    }
    int back = random.nextInt(random.nextBoolean() ? events.size() : Math.min(12, events.size()));
    return Optional.of(events.get(events.size() - 1 - back).again(tick()));
  }

  /** Sends no more copies of a subject's events. */
  void forget(String subject) {
    events.removeIf(event -> event.subject().equals(subject));
  }

  List<Sent<R>> terms(String subject) {
    return settings(job.get().terms(subject, tick(), random), subject);
  }

  List<Sent<R>> prices() {
    return settings(job.get().prices(tick(), random), "");
  }

  private List<Sent<R>> settings(List<R> records, String subject) {
    return records.stream()
        .map(one -> new Sent<>(one, job.get().text(one), "", subject, Instant.MIN, tick()))
        .toList();
  }

  private Sent<R> event(String id, String subject, Instant time) {
    R record = job.get().event(id, subject, time, random);
    Sent<R> sent = new Sent<>(record, job.get().text(record), id, subject, time, tick());
    events.add(sent);
    return sent;
  }

  private Instant tick() {
    clock.advance(Duration.ofMillis(1));
    return clock.instant();
  }
}
