package dev.tine.internal.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.catalog.Own;
import dev.tine.internal.log.Snapshot;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.store.Value;
import java.time.Duration;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * Whether a build is known to work on a stream. The proof is a healthy batch: one that applied a
 * record, and in which no more than half failed. Each process notes its first in that batch's txid.
 *
 * @param noted the streams for which this process has done so
 */
record Health(String build, String stream, Set<String> noted) {
  /** No process lives this long, so a build that is in use notes its health again before then. */
  private static final long LIFE_SECONDS = Duration.ofDays(400).toSeconds();

  static boolean isHealthy(Tally tally) {
    return tally.applied() > 0 && tally.failures() <= tally.applied();
  }

  boolean isProven(Snapshot snapshot) {
    return snapshot.get(key()).isPresent();
  }

  void add(Transaction transaction, Tally tally, long now) {
    if (isHealthy(tally) && !noted.contains(stream)) {
      transaction.put(key(), Value.binary(new byte[0]), now / 1000 + LIFE_SECONDS);
    }
  }

  void committed(Tally tally) {
    if (isHealthy(tally)) {
      noted.add(stream);
    }
  }

  private String key() {
    CRC32 digest = new CRC32();
    digest.update((stream + " " + build).getBytes(UTF_8));
    return Keys.of(Own.HEALTH, Long.toHexString(digest.getValue()));
  }
}
