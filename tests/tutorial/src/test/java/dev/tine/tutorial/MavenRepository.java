package dev.tine.tutorial;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A local Maven repository for one test. */
final class MavenRepository {
  private MavenRepository() {}

  /**
   * Makes one that links to the build's own for everything but the group {@code dev.tine}. So a
   * test downloads little, and neither finds nor leaves an installed Tine.
   */
  static Path withoutTine(Path directory) throws IOException {
    Path shared = Path.of(System.getProperty("localRepository"));
    link(shared, directory, "dev");
    link(shared.resolve("dev"), directory.resolve("dev"), "tine");
    return directory;
  }

  /** JUnit would do this too, with a warning for each link. */
  static void unlink(Path directory) throws IOException {
    try (Stream<Path> links = Files.find(directory, 2, (path, file) -> file.isSymbolicLink())) {
      for (Path link : links.toList()) {
        Files.delete(link);
      }
    }
  }

  private static void link(Path from, Path to, String except) throws IOException {
    Files.createDirectory(to);
    if (Files.isDirectory(from)) {
      try (DirectoryStream<Path> groups =
          Files.newDirectoryStream(from, g -> !g.endsWith(except))) {
        for (Path group : groups) {
          Files.createSymbolicLink(to.resolve(group.getFileName()), group);
        }
      }
    }
  }
}
