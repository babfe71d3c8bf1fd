package dev.tine.emulators.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** The pinned emulators, installed on first use. */
final class NodePackages {
  static final String SCRIPT = "serve.js";
  private static final List<String> FILES = List.of("package.json", "package-lock.json", SCRIPT);

  private NodePackages() {}

  /**
   * The directory that holds the packages and the script. Installs happen aside and are renamed
   * into place, so a directory that exists is complete, however many builds race or are cut short.
   */
  static Path installIn(Path cache) throws IOException {
    require("node");
    Path home = cache.resolve("emulators-" + fingerprint());
    if (Files.isDirectory(home)) {
      return home;
    }
    require("npm");
    System.err.println("Installing the DynamoDB and Kinesis emulators in " + home);
    Path work = Files.createTempDirectory(Files.createDirectories(cache), "installing-");
    try {
      for (String file : FILES) {
        Files.write(work.resolve(file), resource(file));
      }
      runNpm(work);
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

  private static void runNpm(Path directory) throws IOException {
    Process npm =
        ChildProcesses.start(
            new ProcessBuilder(
                    "npm",
                    "ci",
                    "--ignore-scripts",
                    "--no-audit",
                    "--no-fund",
                    "--no-update-notifier",
                    "--loglevel=error")
                .directory(directory.toFile())
                .redirectErrorStream(true));
    String output = new String(npm.getInputStream().readAllBytes(), UTF_8);
    if (npm.onExit().join().exitValue() != 0) {
      throw new SetupException(
          "npm could not install the emulators. Check that it reaches its registry, and run this"
              + " again.\n"
              + output.strip());
    }
  }

  private static void require(String program) {
    String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
    if (Stream.of(path.split(File.pathSeparator, -1))
        .noneMatch(directory -> Files.isExecutable(Path.of(directory, program)))) {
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
