package dev.tine.emulators.internal.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tine.emulators.internal.Programs;
import dev.tine.emulators.internal.UserCache;
import dev.tine.internal.store.Bytes;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The pinned jars of a server that runs on Java, which Maven fetches on first use. */
final class ServerJars {
  /** The main class of a server that needs more than its own to start. */
  static final String LAUNCHER = "Launcher";

  private static final String COPY =
      "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";

  private ServerJars() {}

  /** Returns the folder that holds a server's jars under {@code lib}, and its launcher. */
  static Path install(String kind) throws IOException {
    Map<String, String> files = new TreeMap<>();
    files.put("pom.xml", text(kind + "/pom.xml"));
    String source = LAUNCHER + ".java";
    if (ServerJars.class.getResource(kind + "/" + source) != null) {
      files.put(source, text(kind + "/" + source));
    }
    Path home = UserCache.directory().resolve(kind + "-" + Bytes.of(files.toString()).digest());
    return UserCache.fill(
        home,
        work -> {
          System.err.println("Installing the " + kind + " server in " + home);
          Files.writeString(work.resolve("mvnw"), text("mvnw"));
          for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(work.resolve(file.getKey()), file.getValue());
          }
          Programs.run(
              work,
              List.of(
                  "sh",
                  "mvnw",
                  "--batch-mode",
                  "--quiet",
                  COPY,
                  "-DincludeScope=runtime",
                  "-DoutputDirectory=lib",
                  "-Dmdep.stripVersion",
                  "-Dmdep.prependGroupId"),
              "Maven could not fetch the "
                  + kind
                  + " server. Check that it reaches its repository, and run this again.");
          if (files.containsKey(source)) {
            Programs.run(
                work,
                List.of(
                    javaHome().resolve("bin/javac").toString(),
                    "--release=17",
                    "-proc:none",
                    "-cp",
                    classPath(work),
                    source),
                "The launcher of the " + kind + " server does not compile. It needs a JDK.");
          }
        });
  }

  static String classPath(Path home) {
    return home + File.pathSeparator + home.resolve("lib") + File.separator + "*";
  }

  static Path javaHome() {
    return Path.of(System.getProperty("java.home"));
  }

  /** Reads one of this package's resources. */
  static String text(String name) throws IOException {
    try (InputStream in = requireNonNull(ServerJars.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
