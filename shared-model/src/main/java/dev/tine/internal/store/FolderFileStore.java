package dev.tine.internal.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files under a folder of this machine, which several processes may share. Each is written under a
 * temporary name, forced to the disk and then renamed, which is atomic.
 */
public record FolderFileStore(Path root) implements FileStore {
  /** Holds the files that are being written. No file's name starts with a dot. */
  private static final String UNFINISHED = ".unfinished";

  /** An unfinished file of this age was left by a writer that died. */
  private static final Duration ABANDONED = Duration.ofHours(1);

  public FolderFileStore {
    root = root.toAbsolutePath().normalize();
  }

  @Override
  public void put(String name, Bytes content) {
    Path file = root.resolve(FileNames.file(name));
    try {
      Path unfinished = Files.createDirectories(root.resolve(UNFINISHED));
      deleteAbandoned(unfinished);
      Path temporary = Files.write(Files.createTempFile(unfinished, "", ""), content.array());
      force(temporary);
      Files.createDirectories(file.getParent());
      Files.move(temporary, file, ATOMIC_MOVE);
      // A name lasts only once its folder is on the disk, and any of the folders may be new.
      for (Path on = file.getParent(); on != null && on.startsWith(root); on = on.getParent()) {
        force(on);
      }
    } catch (IOException | UncheckedIOException e) {
      throw failure("write", file, e);
    }
  }

  @Override
  public @Nullable Bytes get(String name) {
    Path file = root.resolve(FileNames.file(name));
    try {
      return new Bytes(Files.readAllBytes(file));
    } catch (NoSuchFileException absent) {
      return null;
    } catch (IOException e) {
      throw failure("read", file, e);
    }
  }

  @Override
  public @Nullable Bytes get(String name, int from, int length) {
    Path file = root.resolve(FileNames.file(name));
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(from);
      byte[] part = new byte[length];
      if (in.readNBytes(part, 0, length) < length) {
        throw new IOException("It is shorter than it was written.");
      }
      return new Bytes(part);
    } catch (NoSuchFileException absent) {
      return null;
    } catch (IOException e) {
      throw failure("read", file, e);
    }
  }

  @Override
  public List<String> list(String folder) {
    Path path = root.resolve(FileNames.folder(folder));
    try (Stream<Path> entries = Files.list(path)) {
      return entries
          .filter(Files::isRegularFile)
          .map(file -> folder + file.getFileName())
          .filter(FileNames::isFile)
          .sorted()
          .toList();
    } catch (NoSuchFileException neverUsed) {
      return List.of();
    } catch (IOException | UncheckedIOException e) {
      throw failure("list", path, e);
    }
  }

  @Override
  public void delete(Collection<String> names) {
    for (String name : names) {
      Path file = root.resolve(FileNames.file(name));
      try {
        Files.deleteIfExists(file);
      } catch (IOException e) {
        throw failure("delete", file, e);
      }
    }
  }

  private static void deleteAbandoned(Path unfinished) throws IOException {
    long before = System.currentTimeMillis() - ABANDONED.toMillis();
    try (Stream<Path> files = Files.list(unfinished)) {
      for (Path file : files.toList()) {
        // Unlike Files, File does not throw if the writer has just renamed it.
        if (file.toFile().lastModified() < before) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  private static void force(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, READ)) {
      channel.force(true);
    }
  }

  private static StoreException failure(String verb, Path path, Exception cause) {
    return new StoreException("Could not %s %s: %s".formatted(verb, path, cause), cause);
  }
}
