package dev.tine.emulators.internal.servers;

import dev.tine.emulators.internal.Programs;
import dev.tine.emulators.internal.SetupException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The settings of each server: on loopback alone, small, and durable when it is killed. */
final class Recipes {
  static final String HOST = "127.0.0.1";

  /** What the launchers print once they have made what a driver needs. */
  private static final String READY = "Ready for Tine.";

  private Recipes() {}

  static Recipe memcached(List<String> settings) throws IOException {
    if (!Programs.isOnPath("memcached")) {
      throw new SetupException(
          "memcached is not on the PATH. Install it with 'apt-get install memcached' or 'brew install memcached'.");
    }
    int port = freePort();
    List<String> command = new ArrayList<>();
    command.addAll(List.of("memcached", "--listen=" + HOST, "--port=" + port, "--udp-port=0"));
    command.addAll(List.of("--threads=1", "--memory-limit=1024"));
    // It refuses to run as root unless it is told which user to be, and otherwise ignores this.
    command.add("--user=" + System.getProperty("user.name"));
    command.addAll(settings.isEmpty() ? List.of("-M", "-o", "slab_automove=0") : settings);
    return new Recipe("Memcached", command, port, "", url("memcached://%s:%d", port));
  }

  static Recipe s3(Path data, List<String> settings) throws IOException {
    int port = freePort();
    // To S3Proxy, each folder in this one is a bucket.
    Files.createDirectories(data.resolve("buckets").resolve("tine"));
    write(
        data.resolve("s3proxy.properties"),
        """
        s3proxy.endpoint=http://%s:%d
        s3proxy.authorization=none
        s3proxy.jetty.max-threads=32
        jclouds.provider=filesystem-nio2
        jclouds.identity=tine
        jclouds.credential=tine
        """
            .formatted(HOST, port),
        settings);
    List<String> command =
        java(
            ServerJars.javaHome(),
            "s3",
            "-Xmx256m",
            List.of(
                // With a relative path here, S3Proxy lists every bucket as empty.
                "-Djclouds.filesystem.basedir=" + data.resolve("buckets"),
                quietLog(data),
                "org.gaul.s3proxy.Main",
                "--properties",
                "s3proxy.properties"));
    return new Recipe(
        "S3Proxy",
        command,
        port,
        "",
        url("s3://tine?region=us-east-1&endpoint=http://%s:%d", port));
  }

  static Recipe hdfs(Path data, List<String> settings) throws IOException {
    int port = freePort();
    write(
        data.resolve("hdfs.properties"),
        """
        dfs.replication=1
        dfs.permissions.enabled=false
        dfs.namenode.safemode.extension=0
        dfs.namenode.handler.count=4
        dfs.datanode.handler.count=2
        dfs.datanode.hostname=%s
        dfs.namenode.fs-limits.min-block-size=0
        hadoop.tmp.dir=tmp
        """
            .formatted(HOST),
        settings);
    List<String> command =
        java(
            ServerJars.javaHome(),
            "hdfs",
            "-Xmx384m",
            List.of(
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                ServerJars.LAUNCHER,
                Integer.toString(port)));
    return new Recipe("HDFS", command, port, READY, url("webhdfs://%s:%d/tine", port));
  }

  static Recipe kafka(Path data, List<String> settings) throws IOException {
    int port = freePort();
    write(
        data.resolve("kafka.properties"),
        ServerJars.text("kafka/kafka.properties").formatted(HOST, port, freePort()),
        settings);
    List<String> command =
        java(
            ServerJars.javaHome(),
            "kafka",
            "-Xmx384m",
            List.of("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", ServerJars.LAUNCHER));
    return new Recipe("Kafka", command, port, READY, url("kafka://%s:%d", port));
  }

  static Recipe cassandra(Path data, List<String> settings) throws IOException {
    Path javaHome = java17();
    int port = freePort();
    Path yaml = data.resolve("cassandra.yaml");
    write(yaml, ServerJars.text("cassandra/cassandra.yaml").formatted(port, freePort()), settings);
    List<String> arguments =
        new ArrayList<>(
            ServerJars.text("cassandra/jvm.options")
                .lines()
                .filter(line -> line.startsWith("-"))
                .toList());
    arguments.add(
        "-javaagent:" + ServerJars.install("cassandra").resolve("lib/com.github.jbellis.jamm.jar"));
    arguments.addAll(
        List.of(quietLog(data), "-Dcassandra.config=" + yaml.toUri(), ServerJars.LAUNCHER));
    return new Recipe(
        "Cassandra",
        java(javaHome, "cassandra", "-Xmx512m", arguments),
        port,
        READY,
        url("cassandra://%s:%d/tine", port));
  }

  private static Path java17() {
    String configured = System.getenv("JAVA17_HOME");
    if (configured != null && !configured.isEmpty()) {
      return Path.of(configured).toAbsolutePath();
    }
    if (Runtime.version().feature() != 17) {
      throw new SetupException(
          "Cassandra 5.0 does not run on Java %d. Set JAVA17_HOME to the folder of a JDK 17."
              .formatted(Runtime.version().feature()));
    }
    return ServerJars.javaHome();
  }

  private static List<String> java(Path javaHome, String kind, String heap, List<String> arguments)
      throws IOException {
    return Stream.concat(
            Stream.of(
                javaHome.resolve("bin/java").toString(),
                heap,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:MetaspaceSize=128m",
                // The jars are pinned, and verifying them again would slow each start.
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-XX:+ExitOnOutOfMemoryError",
                "-Djava.net.preferIPv4Stack=true",
                "-cp",
                ServerJars.classPath(ServerJars.install(kind))),
            arguments.stream())
        .toList();
  }

  /** Returns the option that has a server log its warnings alone. */
  private static String quietLog(Path data) throws IOException {
    Files.writeString(data.resolve("logback.xml"), ServerJars.text("logback.xml"));
    return "-Dlogback.configurationFile=logback.xml";
  }

  private static void write(Path file, String defaults, List<String> settings) throws IOException {
    Files.writeString(file, defaults + String.join("\n", settings) + "\n");
  }

  private static URI url(String form, int port) {
    return URI.create(form.replace("%s", HOST).replace("%d", Integer.toString(port)));
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
