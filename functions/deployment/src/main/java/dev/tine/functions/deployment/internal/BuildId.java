package dev.tine.functions.deployment.internal;

import dev.tine.internal.store.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipFile;

/**
 * Names a build by what is on its class path. An identical rebuild has the same name, wherever and
 * whenever it is made, and a change to any class or resource gives another.
 */
final class BuildId {
  /** Packaging tools write the time, the user and their own version into these files. */
  private static final Pattern STAMPED = Pattern.compile("META-INF/(MANIFEST\\.MF|maven/.*)");

  private BuildId() {}

  /** Returns the digest of the files in these folders and jars, in class path order. */
  static String of(Collection<Path> classPath) throws IOException {
    StringBuilder listing = new StringBuilder();
    for (Path root : classPath) {
      Map<String, String> files = Files.isDirectory(root) ? inFolder(root) : inJar(root);
      files.keySet().removeIf(STAMPED.asMatchPredicate());
      listing.append(Bytes.of(files.toString()).digest());
    }
    return Bytes.of(listing.toString()).digest();
  }

  /** A jar lists each file's size and checksum, so that libraries need not be unpacked. */
  private static SortedMap<String, String> inJar(Path jar) throws IOException {
    SortedMap<String, String> files = new TreeMap<>();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      zip.stream()
          .filter(entry -> !entry.isDirectory())
          .forEach(entry -> files.put(entry.getName(), entry.getSize() + ":" + entry.getCrc()));
    }
    return files;
  }

  private static SortedMap<String, String> inFolder(Path folder) throws IOException {
    SortedMap<String, String> files = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        byte[] content = Files.readAllBytes(file);
        CRC32 checksum = new CRC32();
        checksum.update(content);
        files.put(
            folder.relativize(file).toString().replace('\\', '/'),
            content.length + ":" + checksum.getValue());
      }
    }
    return files;
  }
}
