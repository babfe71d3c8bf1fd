package dev.tine.emulators.internal;

import java.nio.file.Path;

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
}
