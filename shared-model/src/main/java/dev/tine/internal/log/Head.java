package dev.tine.internal.log;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The log as of one txid: a manifest, and the entries from its checkpoint on.
 *
 * @param entries those up to {@code txid}. They may reach back before the checkpoint.
 */
public record Head(Manifest manifest, long txid, List<Entry> entries) {
  static Head at(Manifest manifest) {
    return new Head(manifest, manifest.folded(), List.of());
  }

  /** Whether it has every entry after a txid. */
  boolean reaches(long earlier) {
    return earlier >= txid - entries.size() && earlier <= txid;
  }

  /** The entries after a txid that it {@link #reaches}. */
  List<Entry> after(long earlier) {
    return entries.subList((int) (entries.size() - (txid - earlier)), entries.size());
  }

  /** The entries that no checkpoint has folded. */
  public List<Entry> tail() {
    return after(manifest.folded());
  }

  List<Entry> latest(long most) {
    return entries.subList((int) Math.max(0, entries.size() - most), entries.size());
  }

  /** The segments that have committed after a txid, as far as its entries reach. */
  List<Segment> segmentsAfter(long earlier) {
    return latest(Math.max(0, txid - earlier)).stream()
        .flatMap(entry -> entry.segments().stream())
        .toList();
  }

  Optional<Entry> last() {
    return entries.isEmpty() ? Optional.empty() : Optional.of(entries.get(entries.size() - 1));
  }

  long totalBytes() {
    return last().map(Entry::totalBytes).orElse(manifest.foldedBytes());
  }

  long tailBytes() {
    return totalBytes() - manifest.foldedBytes();
  }

  /** The entry that would commit these segments next. */
  Entry next(List<Segment> segments, long now) {
    return new Entry(
        txid + 1,
        now,
        totalBytes() + segments.stream().mapToLong(Segment::bytes).sum(),
        Math.max(manifest.purges(), last().map(Entry::purges).orElse(0L)),
        segments);
  }

  /** This head with later entries. It keeps the tail, and at least so many entries in all. */
  Head plus(List<Entry> later, int kept) {
    List<Entry> all = new ArrayList<>(entries);
    all.addAll(later);
    long last = txid + later.size();
    int size = (int) Math.min(all.size(), Math.max(kept, last - manifest.folded()));
    return new Head(manifest, last, List.copyOf(all.subList(all.size() - size, all.size())));
  }
}
