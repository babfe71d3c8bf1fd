package dev.tine.internal.files;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.commit.Attachment;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileRules;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.StoreException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What one txid makes of a lane's files. It adds one layer, which holds the txid's changes and may
 * take in the newest layers before it.
 *
 * <p>Once there are {@link FileRules#fanIn} layers of one level, they become one of the next. That
 * bounds the files that a cold reader fetches. Once the changes are as large as the snapshot, all
 * become a new snapshot. A change is so written once for each level at most, and snapshots add at
 * most twice the changes' size.
 */
public final class Rewrite implements Attachment {
  private static final int ENTRIES_PER_TICK = 10_000;

  private final Target target;
  private final FileList before;
  private final FileList after;
  private final Map<String, SortedFile> held = new LinkedHashMap<>();
  private final long txid;

  /**
   * The state that is written.
   *
   * @param expired whether a key's window has been forgotten, for a state that forgets any
   * @param erased whether a key is to vanish from all files, if the txid is one of an erase
   * @param tick is called often during long work
   */
  public record Target(
      String state,
      FileStore store,
      FileCache cache,
      FileRules rules,
      Optional<Predicate<String>> expired,
      Optional<Predicate<String>> erased,
      Runnable tick) {}

  /**
   * Works out the new files in memory.
   *
   * @param shares the files of {@code before}
   * @param changes each key that changes, with its new value
   */
  public Rewrite(
      Target target, FileList before, Shares shares, List<Entry> changes, long txid, long attempt) {
    this.target = target;
    this.before = before;
    this.txid = txid;
    SortedFile delta = SortedFile.of(changes);
    List<FileList.Layer> old = before.layers();
    int level = level(delta.size());
    List<FileList.Layer> layers =
        new ArrayList<>(
            old.stream()
                .filter(kept -> level < FileList.SNAPSHOT && kept.level() >= level)
                .toList());
    int keptFiles = layers.stream().mapToInt(kept -> kept.parts().size()).sum();

    List<SortedFile> inputs =
        new ArrayList<>(shares.files().subList(keptFiles, shares.files().size()));
    inputs.add(delta);
    List<SortedFile> written =
        level == 0 && delta.size() <= target.rules().fileBytes()
            ? inputs
            : merged(inputs, level == FileList.SNAPSHOT);
    layers.add(
        new FileList.Layer(
            level,
            txid,
            attempt,
            written.stream().map(file -> FileList.Part.of(file.content())).toList()));
    this.after = new FileList(before.folder(), layers);

    List<SortedFile> all = new ArrayList<>(shares.files().subList(0, keptFiles));
    all.addAll(written);
    after.files().keySet().forEach(name -> held.put(name, all.get(held.size())));
    requireRoom();
  }

  /** The list for the lane's cell. */
  public FileList after() {
    return after;
  }

  @Override
  public int percentFull() {
    return (int) (100 * after.bytes() / target.rules().laneBytes());
  }

  @Override
  public void write() {
    Set<String> stored = before.files().keySet();
    held.forEach(
        (name, file) -> {
          if (!stored.contains(name)) {
            target.tick().run();
            target.store().put(name, file.content());
          }
        });
  }

  @Override
  public void committed() {
    target.cache().keep(after.folder(), held);
    if (target.erased().isPresent()) {
      // This must not fail unnoticed. If it throws, the erase makes another snapshot.
      cleanUp();
    } else if (isCleanUpDue()) {
      try {
        cleanUp();
      } catch (StoreException e) {
        // The lane's next clean-up deletes them.
      }
    }
  }

  /** Whether this is the first merge in its span of {@link FileRules#cleanUpEvery} txids. */
  private boolean isCleanUpDue() {
    int span = target.rules().cleanUpEvery();
    return after.layers().size() <= before.layers().size()
        && before.layers().stream()
            .noneMatch(layer -> layer.level() > 0 && layer.txid() / span == txid / span);
  }

  /**
   * [clean-up-behind-commit] A file of this txid or an earlier one that this list lacks is in no
   * later list either, however late the deletion comes. Files of later txids may belong to attempts
   * under way. The files that this txid has replaced stay until the next clean-up, for the readers
   * who are at them, unless it is an erase.
   */
  private void cleanUp() {
    Set<String> kept = new HashSet<>(after.files().keySet());
    if (target.erased().isEmpty()) {
      kept.addAll(before.files().keySet());
    }
    List<String> garbage =
        target.store().list(after.folder()).stream()
            .filter(
                name -> !kept.contains(name) && after.txidOf(name).orElse(Long.MAX_VALUE) <= txid)
            .toList();
    if (!garbage.isEmpty()) {
      target.store().delete(garbage);
    }
  }

  /** The level of the new layer, which takes in all those of lower levels. */
  private int level(long deltaBytes) {
    List<FileList.Layer> old = before.layers();
    if (old.isEmpty()
        || target.erased().isPresent()
        || before.bytes() + deltaBytes > target.rules().laneBytes()) {
      return FileList.SNAPSHOT;
    }
    int level = 0;
    while (level < FileList.SNAPSHOT && countAt(level) + 1 >= target.rules().fanIn()) {
      level++;
    }
    long snapshot = old.get(0).bytes();
    long changes = before.bytes() - snapshot + deltaBytes;
    return changes >= snapshot && (level > 0 || changes >= target.rules().snapshotAfter())
        ? FileList.SNAPSHOT
        : level;
  }

  private long countAt(int level) {
    return before.layers().stream().filter(layer -> layer.level() == level).count();
  }

  /**
   * Only a snapshot may leave out a removal or an expired key. Otherwise an older value would show
   * again.
   */
  private List<SortedFile> merged(List<SortedFile> inputs, boolean snapshot) {
    List<SortedFile> files = new ArrayList<>();
    ByteWriter out = new ByteWriter();
    Predicate<String> doomed =
        target.expired().orElse(key -> false).or(target.erased().orElse(key -> false));
    boolean anyDoomed = target.expired().isPresent() || target.erased().isPresent();
    int[] entries = {0};
    new Shares(inputs)
        .merge(
            "",
            (file, entry) -> {
              if (++entries[0] % ENTRIES_PER_TICK == 0) {
                target.tick().run();
              }
              if (!snapshot
                  || !(file.isRemoval(entry) || (anyDoomed && doomed.test(file.key(entry))))) {
                file.copy(entry, out);
              }
              if (out.size() >= target.rules().fileBytes()) {
                files.add(new SortedFile(new Bytes(out.toByteArray())));
                out.clear();
              }
              return true;
            });
    if (out.size() > 0) {
      files.add(new SortedFile(new Bytes(out.toByteArray())));
    }
    return files;
  }

  private void requireRoom() {
    if (after.bytes() > target.rules().laneBytes()) {
      throw new TineException(
          Kind.CONFLICT,
          ("State '%s' would take %s bytes in one lane, and a function with this much memory holds %s. Nothing"
                  + " is lost, and the records wait in their source. Give both functions more memory.")
              .formatted(target.state(), after.bytes(), target.rules().laneBytes()));
    }
  }
}
