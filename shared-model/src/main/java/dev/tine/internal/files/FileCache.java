package dev.tine.internal.files;

import static java.util.Objects.requireNonNull;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * The files that a process holds. A name only ever has one content, so nothing in here goes stale.
 * For each lane it keeps the files of the list that was asked for last. It is safe for concurrent
 * use.
 */
public final class FileCache {
  private final long mostBytes;

  /** By folder, the one used least recently first. */
  private final Map<String, Map<String, SortedFile>> folders = new LinkedHashMap<>();

  public FileCache(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  /**
   * Fetches the files of a list that are not held yet.
   *
   * @param beforeFetch runs before each request
   * @throws MissingFile if one is not in the store
   */
  public Shares load(FileStore store, FileList list, Runnable beforeFetch) {
    Map<String, FileList.Part> wanted = list.files();
    Map<String, SortedFile> held = take(list.folder(), wanted.keySet(), list.bytes());
    try {
      for (Map.Entry<String, FileList.Part> file : wanted.entrySet()) {
        if (!held.containsKey(file.getKey())) {
          beforeFetch.run();
          held.put(file.getKey(), fetch(store, file.getKey(), file.getValue()));
        }
      }
      return new Shares(
          wanted.keySet().stream().map(name -> requireNonNull(held.get(name))).toList());
    } finally {
      // A load that runs out of time leaves less for the next.
      keep(list.folder(), held);
    }
  }

  synchronized void keep(String folder, Map<String, SortedFile> files) {
    folders.remove(folder);
    folders.put(folder, files);
  }

  /** Returns what is held of these files, and makes room for all of them. */
  private synchronized Map<String, SortedFile> take(String folder, Set<String> names, long bytes) {
    Map<String, SortedFile> held = new HashMap<>(folders.getOrDefault(folder, Map.of()));
    held.keySet().retainAll(names);
    folders.remove(folder);
    long total = bytes + folders.values().stream().mapToLong(FileCache::weight).sum();
    for (Iterator<Map<String, SortedFile>> oldest = folders.values().iterator();
        total > mostBytes && oldest.hasNext(); ) {
      total -= weight(oldest.next());
      oldest.remove();
    }
    return held;
  }

  private static long weight(Map<String, SortedFile> files) {
    return files.values().stream().mapToLong(SortedFile::weight).sum();
  }

  /** [missing-file-stops] A file that is missing or damaged never reads as empty. */
  private static SortedFile fetch(FileStore store, String name, FileList.Part part) {
    Bytes content = store.get(name);
    if (content == null) {
      throw new MissingFile(name);
    }
    if (!part.describes(content)) {
      throw new TineException(
          Kind.CONFLICT,
          "The file %s is damaged: it is not what the txid that lists it wrote. Restore it from a backup or an earlier version."
              .formatted(name));
    }
    return new SortedFile(content);
  }
}
