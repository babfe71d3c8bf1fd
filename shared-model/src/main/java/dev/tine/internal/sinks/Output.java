package dev.tine.internal.sinks;

import dev.tine.internal.Rule;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.catalog.Work;
import dev.tine.internal.records.Chunk;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Deflated;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one run of a batch gives to sinks, until it is added to the batch's transaction. */
public final class Output {
  /** A chunk leaves whole, and the records of one key take a request each. */
  static final int CHUNK_RECORDS = 200;

  private static final int CHUNK_BYTES = 128 << 10;

  private final Work work;
  private final boolean hasSubjects;
  private final List<Draft> drafts = new ArrayList<>();
  private final Map<String, Draft> last = new HashMap<>();
  private long bytes;

  /** A chunk has one subject, so that an erase finds it by its key. */
  private static final class Draft {
    final String sink;
    final String subject;
    final int first;
    final ByteWriter keys = new ByteWriter();
    final ByteWriter lines;
    int count;

    /** Takes how many bytes of lines it will probably have. */
    Draft(String sink, String subject, int first, int room) {
      this.lines = new ByteWriter(room);
      this.sink = sink;
      this.subject = subject;
      this.first = first;
    }
  }

  public Output(Work work) {
    this.work = work;
    this.hasSubjects = !work.plan().sinks().isEmpty() && work.plan().hasSubjects();
  }

  /**
   * Adds a record, and returns the bytes of all so far.
   *
   * @param subject the digest of the subject of the record that it was made of. If that is not
   *     known, the key is taken for the subject.
   */
  public long add(String sink, String key, @Nullable String subject, byte[] json) {
    String about =
        subject != null ? subject : hasSubjects && !key.isEmpty() ? Own.subject(key) : "";
    Draft draft = last.get(sink);
    if (draft == null
        || draft.count == CHUNK_RECORDS
        || draft.keys.size() + draft.lines.size() >= CHUNK_BYTES
        || !draft.subject.equals(about)) {
      int room =
          draft != null && draft.subject.equals(about) ? draft.lines.size() * 9 / 8 : json.length;
      draft = new Draft(sink, about, draft == null ? 0 : draft.first + draft.count, room + 16);
      drafts.add(draft);
      last.put(sink, draft);
    }
    draft.keys.text(key);
    draft.lines.copy(json, 0, json.length).number('\n');
    draft.count++;
    bytes += key.length() + json.length;
    return bytes;
  }

  /** The sinks that have been given anything. */
  public Set<String> sinks() {
    return Set.copyOf(last.keySet());
  }

  /** Takes a random number that names the batch. */
  public void store(long batch) {
    if (drafts.isEmpty() || !work.keeps(Rule.OUTPUT_IN_TXID)) {
      return;
    }
    long stamp = work.transaction().snapshot().txid();
    try (Deflated.Packer packer = new Deflated.Packer()) {
      for (Draft draft : drafts) {
        work.transaction()
            .put(
                Chunk.key(draft.sink, stamp, batch, draft.first, draft.subject),
                Chunk.value(work.now(), draft.count, draft.keys, draft.lines, packer));
      }
    }
  }
}
