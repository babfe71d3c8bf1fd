package dev.tine.emulators.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/** Where Tine keeps files between runs. */
public final class UserCache {
  private UserCache() {}

  /** {@code $XDG_CACHE_HOME/tine}, by default {@code ~/.cache/tine}. It may not exist yet. */
  public static Path directory() {
    String configured = System.getenv("XDG_CACHE_HOME");
    return configured == null || configured.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".cache", "tine")
        : Path.of(configured, "tine").toAbsolutePath();
  }

  /**
   * Returns a folder of the cache, which it fills first if it does not exist. That happens aside
   * and is renamed into place, so a folder that exists is complete, however many builds race or are
   * cut short.
   */
  public static Path fill(Path home, Filler filler) throws IOException {
    if (Files.isDirectory(home)) {
      return home;
    }
    Path work =
        Files.createTempDirectory(
            Files.createDirectories(Objects.requireNonNull(home.getParent())), "installing-");
    try {
      filler.fill(work);
      Files.move(work, home, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      if (!Files.isDirectory(home)) {
        throw e;
      }
    } finally {
      Directories.delete(work);
    }
    return home;
  }

  /** Puts files into an empty folder. */
  @FunctionalInterface
  public interface Filler {
    void fill(Path folder) throws IOException;
  }
}
