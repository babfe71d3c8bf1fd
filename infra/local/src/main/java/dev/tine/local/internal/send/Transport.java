package dev.tine.local.internal.send;

import dev.tine.local.internal.client.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.function.LongConsumer;

/** Takes a file's records into a stream by one route. */
interface Transport {
  /**
   * One run of a send.
   *
   * @param resumed whether some records may have been sent under this id before
   * @param deadLetters is told of each number of new dead letters, also if the run then fails
   */
  record Attempt(UUID id, boolean resumed, LongConsumer deadLetters) {}

  /**
   * Returns once every record is committed.
   *
   * @return a remark on duplicates and dead letters, or nothing to remark
   */
  String deliver(RecordFile file, Attempt attempt, Progress progress) throws IOException;

  /** How long after a send began its records are still recognised. */
  Duration memory();
}
