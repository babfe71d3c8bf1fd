package dev.tine.internal.store;

import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Files on the heap, for tests and benchmarks. */
public final class MemoryFileStore implements FileStore {
  private final NavigableMap<String, Bytes> files = new TreeMap<>();

  /** Also checks the caller, by refusing a second content for a stored name. */
  @Override
  public synchronized void put(String name, Bytes content) {
    Bytes earlier = files.putIfAbsent(FileNames.file(name), content);
    if (earlier != null && !earlier.equals(content)) {
      throw new IllegalStateException("The file '" + name + "' was given a second content.");
    }
  }

  @Override
  public synchronized @Nullable Bytes get(String name) {
    return files.get(FileNames.file(name));
  }

  @Override
  public @Nullable Bytes get(String name, int from, int length) {
    Bytes whole = get(name);
    return whole == null
        ? null
        : whole.slice(
            Objects.checkFromIndexSize(
                /* fromIndex= */ from, /* size= */ length, /* length= */ whole.size()),
            length);
  }

  @Override
  public synchronized List<String> list(String folder) {
    return files.tailMap(FileNames.folder(folder)).keySet().stream()
        .takeWhile(name -> name.startsWith(folder))
        .filter(name -> name.indexOf('/', folder.length()) < 0)
        .toList();
  }

  @Override
  public synchronized void delete(Collection<String> names) {
    names.forEach(name -> files.remove(FileNames.file(name)));
  }

  /** The name of every file, in order. */
  public synchronized List<String> names() {
    return List.copyOf(files.keySet());
  }
}
