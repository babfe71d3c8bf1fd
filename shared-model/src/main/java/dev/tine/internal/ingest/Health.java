package dev.tine.internal.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.ledger.Heads;
import dev.tine.internal.store.Head;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;

/**
 * Whether a build is known to work on a stream. The proof is a healthy batch: one that applied a
 * record, and in which no more than half failed. Its commit leaves a digest in its lane's head, so
 * the proof costs no write and no read of its own.
 *
 * @param streams how many streams the topology has
 */
record Health(String build, String stream, int streams) {
  private static final int LEAST_KEPT = 16;

  static boolean isHealthy(long applied, long failures) {
    return applied > 0 && failures <= applied;
  }

  boolean isProven(Heads heads) {
    int digest = digest();
    return heads.all().stream().anyMatch(head -> head.notes().healthy().contains(digest));
  }

  UnaryOperator<Head.Notes> notes(Tally tally) {
    // Two builds run side by side during a deploy, and neither should push the other's proof out.
    int kept = Math.max(LEAST_KEPT, 2 * streams);
    return isHealthy(tally.applied(), tally.failures())
        ? notes -> notes.withHealthy(digest(), kept)
        : UnaryOperator.identity();
  }

  private int digest() {
    CRC32 digest = new CRC32();
    digest.update((stream + " " + build).getBytes(UTF_8));
    return (int) digest.getValue();
  }
}
