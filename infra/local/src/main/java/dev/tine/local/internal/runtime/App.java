package dev.tine.local.internal.runtime;

import dev.tine.emulators.internal.SetupException;
import dev.tine.internal.describe.TopologyDescription;
import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipFile;

/** A packaged topology: what a build leaves in an app's {@code target} directory. */
public record App(Path zip, TopologyDescription topology, boolean isNative) {
  static final String BOOTSTRAP = "bootstrap";

  public static Path zipOf(Path directory) {
    return directory.resolve("target").resolve("function.zip");
  }

  public static App read(Path directory) throws IOException {
    Path zip = zipOf(directory);
    Path description = zip.resolveSibling(TopologyDescription.FILE);
    if (!Files.exists(zip) || !Files.exists(description)) {
      throw new SetupException(
          "%s has no target/function.zip and target/%s. Give --app the directory of a Tine project."
              .formatted(directory, TopologyDescription.FILE));
    }
    try (ZipFile entries = new ZipFile(zip.toFile())) {
      return new App(
          zip,
          Wire.JSON.readValue(description.toFile(), TopologyDescription.class),
          entries.getEntry(BOOTSTRAP) != null);
    }
  }
}
