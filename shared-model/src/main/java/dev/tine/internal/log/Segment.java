package dev.tine.internal.log;

import dev.tine.internal.runs.FileRef;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import java.util.List;
import java.util.Optional;

/**
 * All that one transaction does. It is immutable, and a commit only lists it.
 *
 * @param id random. By it a writer finds out that its segment has committed.
 * @param file its changes, unless it has none or they are {@linkplain Group#joined joined} to an
 *     earlier segment's
 * @param inline the bytes of that file, if it is small
 * @param summary of the keys in that file, if it is not
 * @param barrier whether it ends every transaction that has not seen it
 * @param claim the keys that its writer wants a turn at
 * @param ends the ids of the segments whose claims it ends
 */
public record Segment(
    long id,
    Optional<FileRef> file,
    Bytes inline,
    Optional<Summary> summary,
    boolean barrier,
    Optional<Claims.Claim> claim,
    List<Long> ends) {
  static Segment read(ByteReader in) {
    return new Segment(
        in.number(),
        in.flag() ? Optional.of(FileRef.read(in)) : Optional.empty(),
        new Bytes(in.bytes()),
        in.flag() ? Optional.of(Summary.read(in)) : Optional.empty(),
        in.flag(),
        in.flag() ? Optional.of(new Claims.Claim(Summary.read(in), in.number())) : Optional.empty(),
        in.list(ByteReader::number));
  }

  void write(ByteWriter out) {
    out.number(id).flag(file.isPresent());
    file.ifPresent(ref -> ref.write(out));
    out.bytes(inline.array()).flag(summary.isPresent());
    summary.ifPresent(keys -> keys.write(out));
    out.flag(barrier).flag(claim.isPresent());
    claim.ifPresent(
        wanted -> {
          wanted.keys().write(out);
          out.number(wanted.leaseMillis());
        });
    out.list(ends, (ended, same) -> out.number(ended));
  }

  int bytesInEntry() {
    ByteWriter out = new ByteWriter();
    write(out);
    return out.size();
  }

  boolean isInline() {
    return inline.size() > 0;
  }

  /** This segment with another small file, or with none. */
  Segment with(Optional<FileRef> other, Bytes bytes) {
    return new Segment(id, other, bytes, summary, barrier, claim, ends);
  }

  long bytes() {
    return file.isEmpty() ? 0 : file.get().shape().size();
  }

  /** Whether it may have any of some keys, as far as can be told with no request. */
  boolean mayHave(Summary keys) {
    return file.isPresent() && (summary.isEmpty() || summary.get().overlaps(keys));
  }
}
