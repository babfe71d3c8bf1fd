package dev.tine.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Makes and finds the class files of an API. */
final class Classes {
  private Classes() {}

  /** The class path of these tests without Tine itself: what the API's signatures may name. */
  static List<Path> libraries() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> entry.endsWith(".jar"))
        .map(Path::of)
        .filter(jar -> !jar.getFileName().toString().startsWith("tine-"))
        .toList();
  }

  static String classPath(List<Path> classes, List<Path> libraries) {
    return Stream.concat(classes.stream(), libraries.stream())
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** Compiles every source under one directory into another, and returns that one. */
  static Path compile(Path sources, Path classes, List<Path> libraries) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-source",
                "17",
                "-target",
                "17",
                "-proc:none",
                "-cp",
                classPath(List.of(classes), libraries),
                "-d",
                classes.toString()));
    files(sources, ".java").forEach(file -> arguments.add(file.toString()));
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, arguments.toArray(String[]::new));
    assertThat(status).as(errors.toString(UTF_8)).isZero();
    return classes;
  }

  /** The class files that are in no {@code internal} package, by their names in a jar. */
  static Map<String, Path> outsideInternal(List<Path> directories) throws IOException {
    Map<String, Path> found = new TreeMap<>();
    for (Path directory : directories) {
      for (Path file : files(directory, ".class")) {
        String name = directory.relativize(file).toString().replace(File.separatorChar, '/');
        if (!name.contains("/internal/")) {
          found.put(name, file);
        }
      }
    }
    return found;
  }

  private static List<Path> files(Path directory, String ending) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }
}
