package dev.tine.definition.internal;

import dev.tine.internal.store.StoreProviders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The kinds of store that a package has drivers for. The build lists them beside function.zip,
 * since a native binary cannot be asked.
 */
public record Drivers(List<String> kinds) {
  private static final String FILE = "tine-drivers.txt";

  /** Reads the list in a project's target folder. A package that has no list has no drivers. */
  public static Drivers read(Path target) throws IOException {
    Path file = target.resolve(FILE);
    return new Drivers(Files.exists(file) ? Files.readAllLines(file) : List.of());
  }

  public void write(Path target) throws IOException {
    Files.write(target.resolve(FILE), kinds);
  }

  /** Throws an IllegalArgumentException that names the dependency, if a driver is missing. */
  public void require(String kind) {
    if (!kinds.contains(kind) && !kind.equals(StoreProviders.HOME)) {
      throw StoreProviders.noDriver(kind);
    }
  }
}
