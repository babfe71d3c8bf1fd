package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.local.internal.client.CommandFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.UUID;

/**
 * The id of a send, kept in a file until the send is complete. Running an unfinished send again
 * finds the id and so repeats nothing, while running a finished one again is a new send.
 */
final class SendId implements AutoCloseable {
  private final Path path;
  private final FileChannel file;
  private final UUID id;
  private final String reading;
  private final boolean resumed;

  /** Throws if a new send must not begin. */
  @FunctionalInterface
  interface Check {
    void run() throws IOException;
  }

  private SendId(Path path, FileChannel file, UUID id, String reading, boolean resumed) {
    this.path = path;
    this.file = file;
    this.id = id;
    this.reading = reading;
    this.resumed = resumed;
  }

  /**
   * Takes the id of an unfinished send with this identity, or a new one.
   *
   * @param reading how the file is cut into records, or "" if each line is one
   * @param memory how long the stack can recognise what was sent before
   * @param mayBegin is run before a new id is kept, which a later run would take for a send
   */
  static SendId take(Path directory, UUID identity, String reading, Duration memory, Check mayBegin)
      throws IOException {
    Files.createDirectories(directory);
    Queue<Path> unfinished = new ArrayDeque<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, identity + "-*")) {
      files.forEach(unfinished::add);
    }
    // A file that is locked belongs to a send of the same lines that is running now.
    while (true) {
      Path path =
          unfinished.isEmpty()
              ? directory.resolve(identity + "-" + UUID.randomUUID())
              : unfinished.remove();
      FileChannel file =
          FileChannel.open(
              path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
      if (tryLock(file) && Files.exists(path)) {
        if (file.size() == 0) {
          check(mayBegin, path, file);
        }
        return open(path, file, reading, memory);
      }
      file.close();
    }
  }

  private static void check(Check mayBegin, Path path, FileChannel file) throws IOException {
    try {
      mayBegin.run();
    } catch (IOException | RuntimeException e) {
      try (file) {
        Files.delete(path);
      }
      throw e;
    }
  }

  private static boolean tryLock(FileChannel file) throws IOException {
    try {
      return file.tryLock() != null;
    } catch (OverlappingFileLockException heldByThisProcess) {
      return false;
    }
  }

  private static SendId open(Path path, FileChannel file, String reading, Duration memory)
      throws IOException {
    if (file.size() == 0) {
      UUID id = UUID.randomUUID();
      file.write(UTF_8.encode((id + " " + reading).strip()));
      file.force(true);
      return new SendId(path, file, id, reading, false);
    }
    Instant begun = Files.getLastModifiedTime(path).toInstant();
    if (begun.plus(memory).isBefore(Instant.now())) {
      file.close();
      throw new CommandFailure(
          ("A send of these lines was cut short on %s, too long ago to tell which of them counted."
                  + " To send them all again, delete %s.")
              .formatted(begun.truncatedTo(ChronoUnit.SECONDS), path));
    }
    String[] kept = new String(Channels.newInputStream(file).readAllBytes(), UTF_8).split(" ", 2);
    return new SendId(path, file, UUID.fromString(kept[0]), kept.length > 1 ? kept[1] : "", true);
  }

  UUID id() {
    return id;
  }

  /** How the file was cut into records when the send began. */
  String reading() {
    return reading;
  }

  Path path() {
    return path;
  }

  boolean isResumed() {
    return resumed;
  }

  /** How many dead letters all runs of this send are known to have made. */
  long deadLetters() throws IOException {
    return Files.exists(tally())
        ? Files.readAllLines(tally()).stream().mapToLong(Long::parseLong).sum()
        : 0;
  }

  /** Keeps the number for later runs, to which the stack reports these records as repeats. */
  void addDeadLetters(long count) {
    try {
      if (count > 0) {
        Files.writeString(
            tally(), count + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path tally() {
    return path.resolveSibling("dead-letters-" + id);
  }

  /** Ends the send: the same lines will be new records next time. */
  void finish() throws IOException {
    file.truncate(0);
    Files.delete(path);
    Files.deleteIfExists(tally());
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
