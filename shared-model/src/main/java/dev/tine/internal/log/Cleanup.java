package dev.tine.internal.log;

import dev.tine.internal.Rule;
import dev.tine.internal.TineException;
import dev.tine.internal.runs.FileRef;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.FileStore;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Deletes the files that are not listed and can no longer be. Runs that were replaced go by name,
 * once readers have had their time. Segments, and what dead writers have left, are found by listing
 * the folders in a {@link Sweep}.
 */
record Cleanup(Log log, Snapshot snapshot) {
  private static final int RETIRED_IN_MANIFEST = 24;
  private static final int MOST_ARCHIVES = 256;
  private static final int FOLDERS_AT_ONCE = 16;
  private static final int LISTS_AT_ONCE = 32;

  static List<Garbage.Retired> listedIn(Log log, Manifest manifest, Garbage.Archive archive) {
    return new ByteReader(log.files.getBytes(manifest.id(), archive.file()))
        .list(Garbage.Retired::read);
  }

  /** Whether {@link #run} has anything to do under a manifest. */
  static boolean isDue(Log log, Manifest manifest) {
    Garbage garbage = manifest.garbage();
    long now = log.host.now();
    return garbage.retired().size() > RETIRED_IN_MANIFEST
        || garbage.retired().stream().anyMatch(one -> one.until() <= now)
        || garbage.archives().stream().anyMatch(one -> one.until() <= now)
        || sweepNow(log, garbage).done() < garbage.fence().stamp();
  }

  /** Does what is due. */
  void run() {
    deleteRetired(log.host.now(), sweepOn());
  }

  /** Deletes all that is not in use, with no time for readers. Returns whether nothing is left. */
  boolean runAll() {
    Sweep sweep = sweepOn();
    return deleteRetired(Long.MAX_VALUE, sweep)
        && sweep.done() == manifest().garbage().fence().stamp();
  }

  private static Sweep sweepNow(Log log, Garbage garbage) {
    return log.host.keeps(Rule.SWEEP_GOES_BACK)
        ? garbage.sweep().at(log.host.now(), garbage.fence().stamp())
        : garbage.sweep();
  }

  /** Sweeps the next few folders, and returns how far that is. */
  private Sweep sweepOn() {
    Sweep sweep = sweepNow(log, manifest().garbage());
    int txids = log.tuning.folderTxids();
    long folder = sweep.done() / txids;
    long end = Math.min(manifest().garbage().fence().stamp(), (folder + FOLDERS_AT_ONCE) * txids);
    if (sweep.done() < end) {
      sweep(folder, (end - 1) / txids + 1);
    }
    return sweep.to(end);
  }

  private Manifest manifest() {
    return snapshot.head().manifest();
  }

  /** Deletes the files of some folders that a manifest bars and lacks. */
  private void sweep(long fromFolder, long toFolder) {
    Manifest manifest = manifest();

    Set<FileStore> stores = new LinkedHashSet<>(log.files.own());
    Stream.concat(manifest.trees().keySet().stream(), snapshot.bases().boundSpaces().stream())
        .filter(
            tree -> log.host.keeps(Rule.SWEEP_EVERY_STORE) || manifest.trees().containsKey(tree))
        .filter(tree -> Spaces.isBound(tree) && isReachable(tree))
        .forEach(tree -> stores.add(snapshot.bases().files(tree)));
    Set<String> listed = listed(manifest, fromFolder * log.tuning.folderTxids());
    for (FileStore store : stores) {
      log.host.parallel(
          (int) (toFolder - fromFolder),
          i -> {
            List<String> left =
                store.list(log.files.folder(manifest.id(), fromFolder + i)).stream()
                    .filter(
                        name ->
                            Files.stampOf(name) < manifest.garbage().fence().stamp()
                                || !log.host.keeps(Rule.SWEEP_BEHIND_FENCE))
                    .filter(
                        name -> !listed.contains(name) || !log.host.keeps(Rule.SWEEP_SPARES_LISTED))
                    .toList();
            if (!left.isEmpty() && log.host.keeps(Rule.SWEEP_DELETES_UNLISTED)) {
              store.delete(left);
            }
          });
    }
  }

  /** The names of the files that a manifest lists. Those under a stamp may be left out. */
  private Set<String> listed(Manifest manifest, long stamp) {
    Files.Shelf shelf = log.files.shelf(manifest.id());
    List<FileRef> files = new ArrayList<>(manifest.body().stream().toList());
    manifest.trees().values().forEach(tree -> files.addAll(tree.files()));
    int inUse = addUnder(files, 0, stamp, list -> shelf.open(list).files());
    manifest.garbage().retired().forEach(one -> files.addAll(one.run().files()));
    for (Garbage.Archive archive : manifest.garbage().archives()) {
      files.add(archive.file());
      listedIn(log, manifest, archive).forEach(one -> files.addAll(one.run().files()));
    }
    addUnder(files, inUse, stamp, list -> shelf.leftIn(list).orElse(List.of()));
    return files.stream()
        .map(file -> log.files.path(manifest.id(), file))
        .collect(Collectors.toSet());
  }

  /**
   * Adds what is under the lists from an index on, unless they are older than a stamp. Returns the
   * new size.
   */
  private static int addUnder(
      List<FileRef> files, int from, long stamp, Function<FileRef, List<FileRef>> read) {
    for (int i = from; i < files.size(); i++) {
      if (files.get(i).isList() && files.get(i).stamp() >= stamp) {
        files.addAll(read.apply(files.get(i)));
      }
    }
    return files.size();
  }

  /** Deletes the runs whose time has ended by an epoch millisecond, and notes the folders swept. */
  private boolean deleteRetired(long time, Sweep swept) {
    Garbage garbage = manifest().garbage();
    List<Garbage.Retired> due = new ArrayList<>();
    List<Garbage.Retired> waiting = new ArrayList<>();
    garbage.retired().forEach(one -> (one.until() <= time ? due : waiting).add(one));
    List<Garbage.Archive> ended = new ArrayList<>();
    for (Garbage.Archive archive : garbage.archives()) {
      if (archive.until() <= time || garbage.archives().size() - ended.size() > MOST_ARCHIVES) {
        ended.add(archive);
        due.addAll(listedIn(log, manifest(), archive));
      }
    }
    List<Garbage.Retired> kept =
        new ArrayList<>(delete(due, time == Long.MAX_VALUE ? Integer.MAX_VALUE : LISTS_AT_ONCE));
    boolean all = kept.isEmpty();
    // An archive's own file must be readable for as long as a manifest lists it.
    long now = log.host.now();
    ended.forEach(
        one -> kept.add(new Garbage.Retired(Files.OWN, Run.garbage(List.of(one.file())), now)));
    List<Garbage.Archive> archive = archive(waiting);
    boolean noted =
        log.follower.amend(
            archive.stream().map(Garbage.Archive::file).toList(),
            edit -> {
              if (!edit.retired.containsAll(garbage.retired())
                  || !edit.archives.containsAll(ended)) {
                return false;
              }
              edit.retired.removeAll(archive.isEmpty() ? due : garbage.retired());
              edit.retired.addAll(kept);
              edit.archives.removeAll(ended);
              edit.archives.addAll(archive);
              // If the sweep has gone back meanwhile, these folders were listed too early.
              if (edit.sweep.equals(garbage.sweep()) && edit.purges == manifest().purges()) {
                edit.sweep = swept;
              }
              return true;
            });
    if (!all && time == Long.MAX_VALUE) {
      // This throws, with the name of the store that is lacking.
      var unused = snapshot.bases().files(kept.get(0).tree());
    }
    return noted && ended.isEmpty();
  }

  /**
   * Returns those whose store this deploy lacks, and those that have more lists than so many. They
   * wait.
   */
  private List<Garbage.Retired> delete(List<Garbage.Retired> due, int mostLists) {
    int lists = mostLists;
    Map<String, List<FileRef>> byTree = new TreeMap<>();
    List<Garbage.Retired> kept = new ArrayList<>();
    for (Garbage.Retired one : due) {
      boolean bound = Spaces.isBound(one.tree());
      if (bound && snapshot.bases().knows(one.tree()) && !isReachable(one.tree())) {
        kept.add(
            new Garbage.Retired(one.tree(), one.run(), log.host.now() + log.tuning.graceMillis()));
        continue;
      }
      boolean reachable = bound && isReachable(one.tree());
      Predicate<FileRef> canGo = file -> file.place() != FileRef.Place.BOUND || reachable;
      lists = empty(snapshot.shelf(one.tree()), one.run().files(), canGo, lists);
      if (lists < 0 && one.run().files().stream().anyMatch(FileRef::isList)) {
        kept.add(one);
        continue;
      }
      one.run().files().stream()
          .filter(canGo)
          .forEach(
              byTree.computeIfAbsent(bound ? one.tree() : Files.OWN, t -> new ArrayList<>())::add);
    }
    byTree.forEach((tree, files) -> snapshot.shelf(tree).delete(files));
    return kept;
  }

  /**
   * Deletes all that is under the lists among some files, from the bottom up.
   *
   * @return how many more lists may be emptied. It is negative if they were too few.
   */
  private static int empty(
      Files.Shelf shelf, List<FileRef> files, Predicate<FileRef> canGo, int lists) {
    int left = lists;
    for (FileRef list : files) {
      Optional<List<FileRef>> under =
          list.isList() && left >= 0 ? shelf.leftIn(list) : Optional.empty();
      if (under.isPresent()) {
        left = empty(shelf, under.get(), canGo, left - 1);
        if (left >= 0) {
          shelf.delete(under.get().stream().filter(file -> !file.isList()).filter(canGo).toList());
          shelf.delete(List.of(list));
        }
      }
    }
    return left;
  }

  private List<Garbage.Archive> archive(List<Garbage.Retired> waiting) {
    if (waiting.size() <= RETIRED_IN_MANIFEST) {
      return List.of();
    }
    byte[] bytes = new ByteWriter().list(waiting, Garbage.Retired::write).toByteArray();
    long until = waiting.stream().mapToLong(Garbage.Retired::until).max().orElseThrow();
    return List.of(
        new Garbage.Archive(log.files.putBytes(manifest().id(), snapshot.txid(), bytes), until));
  }

  private boolean isReachable(String tree) {
    try {
      var unused = snapshot.bases().files(tree);
      return true;
    } catch (TineException e) {
      return false;
    }
  }
}
