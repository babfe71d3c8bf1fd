package dev.tine.internal.sim;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileNames;
import dev.tine.internal.store.FileStore;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The files that all processes share. As on S3, a put replaces whatever has its name. */
final class Disk implements FileStore {
  private final NavigableMap<String, Bytes> files = new TreeMap<>();

  @Override
  public void put(String name, Bytes content) {
    files.put(FileNames.file(name), content);
  }

  @Override
  public @Nullable Bytes get(String name) {
    return files.get(name);
  }

  @Override
  public List<String> list(String folder) {
    return files.tailMap(folder).keySet().stream()
        .takeWhile(name -> name.startsWith(folder))
        .toList();
  }

  @Override
  public void delete(Collection<String> names) {
    names.forEach(files::remove);
  }

  /** Throws unless every file of a committed list is there, and whole. */
  void requireWhole(FileList list) {
    list.files()
        .forEach(
            (name, part) -> {
              Bytes content = files.get(name);
              if (content == null || !part.describes(content)) {
                throw new Violation("A committed file is missing or changed: " + name);
              }
            });
  }
}
