package dev.tine.emulators.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;

/** The pinned emulators, installed on first use. */
final class NodePackages {
  static final String SCRIPT = "serve.js";
  private static final List<String> FILES = List.of("package.json", "package-lock.json", SCRIPT);

  private NodePackages() {}

  /** The directory that holds the packages and the script. */
  static Path installIn(Path cache) throws IOException {
    require("node");
    Path home = cache.resolve("emulators-" + fingerprint());
    return UserCache.fill(
        home,
        work -> {
          require("npm");
          System.err.println("Installing the DynamoDB and Kinesis emulators in " + home);
          for (String file : FILES) {
            Files.write(work.resolve(file), resource(file));
          }
          Programs.run(
              work,
              List.of(
                  "npm",
                  "ci",
                  "--ignore-scripts",
                  "--no-audit",
                  "--no-fund",
                  "--no-update-notifier",
                  "--loglevel=error"),
              "npm could not install the emulators. Check that it reaches its registry, and run this"
                  + " again.");
        });
  }

  private static void require(String program) {
    if (!Programs.isOnPath(program)) {
      throw new SetupException(
          "The emulators need '%s', which is not on the PATH. Install Node.js 20 or later, with npm."
              .formatted(program));
    }
  }

  private static String fingerprint() throws IOException {
    CRC32 checksum = new CRC32();
    for (String file : FILES) {
      checksum.update(resource(file));
    }
    return Long.toHexString(checksum.getValue());
  }

  private static byte[] resource(String name) throws IOException {
    try (InputStream in = requireNonNull(NodePackages.class.getResourceAsStream(name), name)) {
      return in.readAllBytes();
    }
  }
}
