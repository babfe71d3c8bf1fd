package dev.tine.internal.log;

import dev.tine.internal.Rule;
import dev.tine.internal.runs.FileRef;
import dev.tine.internal.runs.SortedFileWriter;
import dev.tine.internal.store.Bytes;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** A transaction's segment, from when it is encoded until it has committed. */
final class Draft {
  private final Log log;
  private final long id;
  private final Optional<SortedFileWriter.Sealed> content;
  private final Summary writes;
  private final boolean barrier;
  private final Optional<Claims.Claim> claim;
  private final Set<Long> ends = new TreeSet<>();

  /** The last txid that the segment had been checked against when it was stored. */
  private OptionalLong stamp = OptionalLong.empty();

  private Optional<FileRef> file = Optional.empty();

  Draft(Log log, Transaction transaction, Optional<Claims.Claim> claim) {
    this.log = log;
    this.id = log.host.random();
    this.barrier = transaction.isBarrier();
    this.claim = claim;
    SortedFileWriter writer = new SortedFileWriter(log.tuning.blockBytes());
    List<String> keys = transaction.writeTo(writer);
    content = keys.isEmpty() ? Optional.empty() : Optional.of(writer.finish());
    writes = Summary.of(keys, List.of());
  }

  long id() {
    return id;
  }

  Summary writes() {
    return writes;
  }

  long stamp() {
    return stamp.orElseThrow();
  }

  /** Has the segment end a claim. */
  void end(long claimed) {
    ends.add(claimed);
  }

  /**
   * Stamps the segment with a txid that it has been checked against, and stores it if it is large,
   * unless that has been done.
   *
   * @return whether that took a request
   * @see Rule#SEGMENT_BEFORE_ENTRY
   */
  boolean store(Head checked) {
    if (stamp.isPresent()) {
      return false;
    }

    FileRef.Place place = isInline() ? FileRef.Place.INLINE : FileRef.Place.BUCKET;
    file = content.map(whole -> log.files.name(place, checked.txid(), whole));
    if (!isInline()) {
      log.files
          .shelf(checked.manifest().id())
          .put(file.orElseThrow(), content.orElseThrow().bytes());
    }
    stamp = OptionalLong.of(checked.txid());
    return !isInline();
  }

  /** Whether clean-up may take its file for a dead writer's by that txid. */
  boolean isTooOldFor(long txid) {
    return stamp.isPresent()
        && txid > stamp.getAsLong() + log.tuning.lag()
        && log.host.keeps(Rule.COMMIT_WITHIN_LAG);
  }

  /** Makes the next {@link #store} store it anew. */
  void forgetStamp() {
    stamp = OptionalLong.empty();
  }

  Segment segment() {
    return new Segment(
        id,
        file,
        isInline() ? content.map(SortedFileWriter.Sealed::bytes).orElse(Bytes.EMPTY) : Bytes.EMPTY,
        isInline() ? Optional.empty() : Optional.of(writes),
        barrier,
        claim,
        List.copyOf(ends));
  }

  private boolean isInline() {
    return content.isEmpty() || content.get().bytes().size() <= log.tuning.itemBytes();
  }
}
