package dev.tine.local.internal.cli;

import java.nio.file.Path;

/** Where Tine itself is. */
final class Home {
  private Home() {}

  /** The checkout or the unpacked archive, as the launcher found it. */
  static Path directory() {
    return Path.of(System.getProperty("tine.home", "")).toAbsolutePath().normalize();
  }

  static String version() {
    return String.valueOf(Home.class.getPackage().getImplementationVersion());
  }

  static Path wordCount() {
    return directory().resolve("examples").resolve("wordcount");
  }

  /** Word count with every driver. */
  static Path stores() {
    return directory().resolve("examples").resolve("stores");
  }
}
