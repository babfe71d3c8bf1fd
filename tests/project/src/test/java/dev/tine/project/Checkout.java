package dev.tine.project;

import static com.tngtech.archunit.base.DescribedPredicate.describe;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The project's files, and the classes built from them. */
final class Checkout {
  static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();

  private static final Set<String> BUILT = Set.of("target", "node_modules", "cdk.out");

  private Checkout() {}

  static List<Path> files(String ending) {
    List<Path> found = new ArrayList<>();
    collect(ROOT, ending, found);
    return found;
  }

  static String read(Path file) {
    try {
      return Files.readString(ROOT.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The classes of every module that the default build compiles. */
  static JavaClasses allClasses() {
    return Imported.ALL;
  }

  /** The shipped classes of the modules in some top-level directories. */
  static JavaClasses classes(String... directories) {
    List<Path> wanted = classDirectories(directories);
    return Imported.ALL.that(
        describe(
            "are in " + List.of(directories),
            type ->
                wanted.stream()
                    .anyMatch(Path.of(type.getSource().orElseThrow().getUri())::startsWith)));
  }

  /** Reading the classes takes seconds, so it is done once. */
  private static final class Imported {
    static final JavaClasses ALL =
        new ClassFileImporter()
            .importPaths(
                classDirectories(
                    "shared-model",
                    "functions",
                    "infra",
                    "examples",
                    "bench/bare",
                    "bench/harness",
                    "tests/localstack"));
  }

  /** Where the build leaves those classes. */
  static List<Path> classDirectories(String... directories) {
    List<Path> built =
        files("pom.xml").stream()
            .map(Path::getParent)
            .filter(
                module -> Stream.of(directories).map(ROOT::resolve).anyMatch(module::startsWith))
            .filter(module -> !ROOT.relativize(module).toString().contains("src"))
            .filter(module -> Files.isDirectory(module.resolve("src/main/java")))
            .map(module -> module.resolve("target/classes"))
            .toList();
    for (Path classes : built) {
      if (!Files.isDirectory(classes)) {
        throw new IllegalStateException(classes + " is missing. Run ./mvnw compile first.");
      }
    }
    return built;
  }

  private static void collect(Path directory, String ending, List<Path> found) {
    try (Stream<Path> entries = Files.list(directory)) {
      for (Path entry : entries.sorted().toList()) {
        String name = entry.getFileName().toString();
        if (!Files.isDirectory(entry)) {
          if (name.endsWith(ending)) {
            found.add(entry);
          }
        } else if (!name.startsWith(".") && !BUILT.contains(name)) {
          collect(entry, ending, found);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
