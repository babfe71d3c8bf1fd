package dev.tine.functions.deployment.internal;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The places where Quarkus looks for a way to build a native image.
 *
 * @param homes JDKs, any of which may be a GraalVM
 * @param path the value of PATH
 */
record Toolchain(List<Path> homes, String path) {
  private static final int ENGINE_TIMEOUT_SECONDS = 30;

  /** Fails, saying what to install, unless there is a GraalVM or a running container engine. */
  void require() {
    Stream<Path> directories = Stream.concat(homes.stream().map(h -> h.resolve("bin")), onPath());
    if (programs(directories, "native-image", "native-image.cmd").isEmpty()
        && programs(onPath(), "docker", "podman", "docker.exe", "podman.exe").stream()
            .noneMatch(Toolchain::isRunning)) {
      throw new ConfigurationException(
          "A native build needs a toolchain, and there is none. Install GraalVM or Mandrel 25 and"
              + " set GRAALVM_HOME, or start Docker or Podman for Quarkus's builder image. Without"
              + " -Pnative the same functions are packaged for the JVM.");
    }
  }

  private Stream<Path> onPath() {
    return Stream.of(path.split(File.pathSeparator, -1)).filter(p -> !p.isEmpty()).map(Path::of);
  }

  private static List<Path> programs(Stream<Path> directories, String... names) {
    return directories
        .flatMap(directory -> Stream.of(names).map(directory::resolve))
        .filter(Files::isExecutable)
        .toList();
  }

  /** The docker or podman command may be installed although no engine is running. */
  private static boolean isRunning(Path client) {
    try {
      Process info =
          new ProcessBuilder(client.toString(), "info")
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      try {
        return info.waitFor(ENGINE_TIMEOUT_SECONDS, TimeUnit.SECONDS) && info.exitValue() == 0;
      } finally {
        info.destroyForcibly();
      }
    } catch (IOException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
