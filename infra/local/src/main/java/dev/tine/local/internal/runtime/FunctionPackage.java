package dev.tine.local.internal.runtime;

import static java.util.Objects.requireNonNull;

import com.amazonaws.services.lambda.runtime.api.client.AWSLambda;
import dev.tine.emulators.internal.SetupException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An unpacked function.zip, and the command that runs it as Lambda would. */
public record FunctionPackage(Path root, List<String> command) {
  private static final String HANDLER = "io.quarkus.amazon.lambda.runtime.QuarkusStreamHandler";
  private static final String HEAP = "-Xmx256m";
  private static final String NATIVE_CLIENT =
      "com.amazonaws.services.lambda.runtime.api.client.runtimeapi.NativeClient.JNI";

  /** A class from each jar of Lambda's Java runtime. The function sees nothing else of ours. */
  private static final List<Class<?>> RUNTIME =
      List.of(
          AWSLambda.class,
          com.amazonaws.services.lambda.runtime.Context.class,
          com.amazonaws.services.lambda.runtime.serialization.PojoSerializer.class,
          software.amazon.awssdk.utilslite.SdkInternalThreadLocal.class);

  public static FunctionPackage unpack(App app, Path scratch) throws IOException {
    Path root = scratch.resolve("task");
    try (FileSystem zip = FileSystems.newFileSystem(app.zip());
        Stream<Path> entries = Files.walk(zip.getPath("/"))) {
      for (Path entry : entries.filter(Files::isRegularFile).toList()) {
        Path file = root.resolve(entry.toString().substring(1));
        Files.createDirectories(file.getParent());
        Files.copy(entry, file);
      }
    }
    return new FunctionPackage(root, app.isNative() ? binary(root) : jvm(root, scratch));
  }

  /** Whether the command runs AWS's own runtime client on the JVM. */
  public boolean usesLambdasJavaRuntime() {
    return command.contains(AWSLambda.class.getName());
  }

  private static List<String> binary(Path root) {
    Path bootstrap = root.resolve(App.BOOTSTRAP);
    if (!bootstrap.toFile().setExecutable(true)) {
      throw new SetupException("Could not make " + bootstrap + " executable.");
    }
    return List.of(bootstrap.toString(), HEAP);
  }

  private static List<String> jvm(Path root, Path scratch) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            HEAP,
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-Dfile.encoding=UTF-8",
            "-Djava.io.tmpdir=" + scratch));
    Optional<String> library = nativeClientLibrary();
    if (library.isPresent()) {
      // The library is unpacked here once. Otherwise every copy of the function would unpack it
      // to the same file in /tmp, and they would overwrite each other.
      command.add("-D" + NATIVE_CLIENT + "=" + copyResource(library.get(), scratch));
      String jars =
          runtimeJars().stream()
              .map(Path::toString)
              .collect(Collectors.joining(File.pathSeparator));
      command.addAll(List.of("-cp", jars, AWSLambda.class.getName(), HANDLER + "::handleRequest"));
    } else {
      Path classes = scratch.resolve("runtime");
      copyResource(PortableRuntime.class.getName().replace('.', '/') + ".class", classes);
      String path =
          String.join(File.pathSeparator, classes.toString(), root.toString(), root + "/lib/*");
      command.addAll(List.of("-cp", path, PortableRuntime.class.getName(), HANDLER));
    }
    return List.copyOf(command);
  }

  /** The library that AWS's runtime client needs on this system, if AWS ships one for it. */
  private static Optional<String> nativeClientLibrary() {
    String libc = Files.exists(Path.of("/etc/alpine-release")) ? "linux_musl" : "linux";
    String name = "jni/libaws-lambda-jni.%s-%s.so";
    return switch (System.getProperty("os.name") + " " + System.getProperty("os.arch")) {
      case "Linux amd64" -> Optional.of(name.formatted(libc, "x86_64"));
      case "Linux aarch64" -> Optional.of(name.formatted(libc, "aarch_64"));
      default -> Optional.empty();
    };
  }

  private static Path copyResource(String name, Path directory) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    try (InputStream in = FunctionPackage.class.getResourceAsStream("/" + name)) {
      Files.copy(requireNonNull(in, name), file);
    }
    return file;
  }

  static List<Path> runtimeJars() {
    return RUNTIME.stream().map(FunctionPackage::jar).toList();
  }

  private static Path jar(Class<?> member) {
    try {
      return Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
