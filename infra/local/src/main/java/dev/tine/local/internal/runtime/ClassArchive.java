package dev.tine.local.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.emulators.internal.Directories;
import dev.tine.emulators.internal.Programs;
import dev.tine.emulators.internal.UserCache;
import dev.tine.internal.store.Bytes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.commons.io.file.PathUtils;

/**
 * Halves the start of a function on the JVM, for tests that start many. Apps with the same
 * libraries share a class-data archive of them, which the first stack to stop makes of the classes
 * that its functions loaded.
 *
 * <p>The libraries are then on the JVM's own class path, and not in a loader of their own as in
 * Lambda. So a stack does this only if {@link #VARIABLE} is set.
 */
public final class ClassArchive implements AutoCloseable {
  /** For tests: the folder that holds the archives. Nothing is ever deleted from it. */
  public static final String VARIABLE = "TINE_CLASS_ARCHIVES";

  private static final String LIBRARIES = "lib";
  private static final String FILE = "classes.jsa";
  private static final List<String> UNVERIFIED =
      List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote");

  private final FunctionPackage function;
  private final Path home;
  private final Path archive;
  private final Path lists;

  private ClassArchive(FunctionPackage function, Path home, Path lists) {
    this.function = function;
    this.home = home;
    this.archive = home.resolve("archive");
    this.lists = lists;
  }

  /** Takes the libraries out of an unpacked function, and keeps one copy in {@code archives}. */
  public static ClassArchive of(App app, FunctionPackage function, Path archives, Path scratch)
      throws IOException {
    Path libraries = function.root().resolve(LIBRARIES);
    Path home =
        UserCache.fill(
            archives.toAbsolutePath().resolve(digest(app)),
            work -> {
              PathUtils.copyDirectory(libraries, Files.createDirectory(work.resolve(LIBRARIES)));
              Path runtime = Files.createDirectory(work.resolve("runtime"));
              for (Path jar : FunctionPackage.runtimeJars()) {
                PathUtils.copyFileToDirectory(jar, runtime);
              }
            });
    Directories.delete(libraries);
    return new ClassArchive(function, home, Files.createDirectory(scratch.resolve("loaded")));
  }

  private static String digest(App app) throws IOException {
    try (ZipFile zip = new ZipFile(app.zip().toFile())) {
      List<String> libraries =
          zip.stream()
              .filter(entry -> entry.getName().startsWith(LIBRARIES + "/"))
              .map(entry -> entry.getName() + " " + entry.getCrc())
              .sorted()
              .toList();
      return "jvm-" + Bytes.of(System.getProperty("java.vm.version") + libraries).digest();
    }
  }

  /** The function, which uses the archive, or lists its classes if there is none yet. */
  public FunctionPackage function() {
    List<String> command = new ArrayList<>(function.command());
    command.set(command.indexOf("-cp") + 1, classPath() + File.pathSeparator + function.root());
    command.addAll(1, UNVERIFIED);
    command.add(
        1,
        Files.exists(archive)
            ? "-XX:SharedArchiveFile=" + archive.resolve(FILE)
            : "-XX:DumpLoadedClassList=" + lists.resolve("%p"));
    return new FunctionPackage(function.root(), List.copyOf(command));
  }

  private String classPath() {
    return home.resolve("runtime/*") + File.pathSeparator + home.resolve(LIBRARIES + "/*");
  }

  /** Makes the archive if it is missing. The functions must have ended. */
  @Override
  public void close() throws IOException {
    Set<String> loaded = loaded();
    if (loaded.isEmpty()) {
      return;
    }
    UserCache.fill(
        archive,
        work -> {
          Files.write(work.resolve("classes"), loaded);
          List<String> dump = new ArrayList<>(List.of(function.command().get(0), "-Xshare:dump"));
          dump.addAll(UNVERIFIED);
          dump.addAll(
              List.of(
                  "-XX:SharedClassListFile=classes",
                  "-XX:SharedArchiveFile=" + FILE,
                  "-cp",
                  classPath()));
          Programs.run(work, dump, "The JVM could not archive the functions' classes.");
        });
  }

  /** All lists as one. A kill may have cut a last line short, and an id holds in one list alone. */
  private Set<String> loaded() throws IOException {
    Set<String> loaded = new LinkedHashSet<>();
    try (Stream<Path> files = Files.list(lists)) {
      for (Path file : files.toList()) {
        String text = new String(Files.readAllBytes(file), UTF_8);
        text.substring(0, text.lastIndexOf('\n') + 1)
            .lines()
            .filter(line -> !line.contains(" source: "))
            .forEach(line -> loaded.add(line.replaceFirst(" id: \\d+$", "")));
      }
    }
    return loaded;
  }
}
