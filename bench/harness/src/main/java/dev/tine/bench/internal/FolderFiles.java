package dev.tine.bench.internal;

import dev.tine.emulators.internal.Directories;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileNames;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files in a new folder of the working directory, beside Flink's checkpoints. Like the files of
 * Flink's state there, they are closed and not synced.
 */
final class FolderFiles implements FileStore, AutoCloseable {
  private final Path root;

  FolderFiles() throws IOException {
    this(Files.createTempDirectory(Path.of("").toAbsolutePath(), "files"));
  }

  FolderFiles(Path root) {
    this.root = root;
  }

  Path root() {
    return root;
  }

  @Override
  public void put(String name, Bytes content) {
    Path file = root.resolve(FileNames.file(name));
    Path unfinished = file.resolveSibling("." + file.getFileName());
    try {
      Path folder = Objects.requireNonNull(file.getParent());
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.write(unfinished, content.array());
      Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new StoreException("Could not write " + file, e);
    }
  }

  @Override
  public @Nullable Bytes get(String name) {
    try {
      return new Bytes(Files.readAllBytes(root.resolve(FileNames.file(name))));
    } catch (NoSuchFileException absent) {
      return null;
    } catch (IOException e) {
      throw new StoreException("Could not read " + name, e);
    }
  }

  @Override
  public List<String> list(String folder) {
    try (Stream<Path> files = Files.list(root.resolve(FileNames.folder(folder)))) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> folder + file.getFileName())
          .filter(FileNames::isFile)
          .sorted()
          .toList();
    } catch (NoSuchFileException unused) {
      return List.of();
    } catch (IOException e) {
      throw new StoreException("Could not list " + folder, e);
    }
  }

  @Override
  public void delete(Collection<String> names) {
    try {
      for (String name : names) {
        Files.deleteIfExists(root.resolve(FileNames.file(name)));
      }
    } catch (IOException e) {
      throw new StoreException("Could not delete " + names, e);
    }
  }

  @Override
  public void close() throws IOException {
    Directories.delete(root);
  }
}
