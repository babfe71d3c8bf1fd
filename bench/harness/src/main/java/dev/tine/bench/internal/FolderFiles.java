package dev.tine.bench.internal;

import dev.tine.emulators.internal.Directories;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileNames;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.FolderFileStore;
import dev.tine.internal.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Files in a new folder of the working directory, beside Flink's checkpoints. Like the files of
 * Flink's state there, they are closed and not synced.
 */
record FolderFiles(FolderFileStore folder) implements FileStore, AutoCloseable {
  FolderFiles() throws IOException {
    this(new FolderFileStore(Files.createTempDirectory(Path.of("").toAbsolutePath(), "files")));
  }

  @Override
  public void put(String name, Bytes content) {
    Path file = folder.root().resolve(FileNames.file(name));
    Path unfinished = file.resolveSibling("." + file.getFileName());
    try {
      Path parent = Objects.requireNonNull(file.getParent());
      if (!Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      Files.write(unfinished, content.array());
      Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new StoreException("Could not write " + file, e);
    }
  }

  @Override
  public @Nullable Bytes get(String name) {
    return folder.get(name);
  }

  @Override
  public @Nullable Bytes get(String name, int from, int length) {
    return folder.get(name, from, length);
  }

  @Override
  public List<String> list(String name) {
    return folder.list(name);
  }

  @Override
  public void delete(Collection<String> names) {
    folder.delete(names);
  }

  @Override
  public void close() throws IOException {
    Directories.delete(folder.root());
  }
}
