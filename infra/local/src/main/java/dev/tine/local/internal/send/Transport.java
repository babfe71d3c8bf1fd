package dev.tine.local.internal.send;

import dev.tine.local.internal.client.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;

/** Takes a file's records into a stream by one route. */
interface Transport {
  /**
   * Returns once every record is committed.
   *
   * @param again whether some of them may have been sent under this id before
   * @return a remark on duplicates and dead letters, or nothing to remark
   */
  String deliver(RecordFile file, UUID id, boolean again, Progress progress) throws IOException;

  /** How long after a send began its records are still recognised. */
  Duration memory();
}
