package dev.tine.bench.internal;

import dev.tine.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;

/** Whether a stream drops repeats by event id, and how it keeps the ids. */
enum Ids {
  NONE,
  EACH,
  BY_SUBJECT;

  /** As long as an SQS message is remembered, so that a message needs no receipt of its own. */
  private static final Duration HORIZON = Duration.ofDays(15);

  <T> Source<T> declare(
      Source<T> source,
      Function<T, String> id,
      Function<T, String> subject,
      Function<T, Instant> time) {
    return switch (this) {
      case NONE -> source;
      case EACH -> source.dedupeBy(id, HORIZON);
      case BY_SUBJECT -> source.dedupeBy(id, HORIZON).idsBySubject(subject, time);
    };
  }
}
