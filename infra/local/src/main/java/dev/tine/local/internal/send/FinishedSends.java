package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.local.internal.client.CommandFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The files that this machine has sent to a stream which cannot tell a copy. A send leaves empty
 * files as its marks. They are named after the file's lines and after its records, so the file is
 * known with other options, and when it is saved in another way.
 *
 * @param stream names the stack and the stream, and not the route
 * @param memory how long the stack knows a key
 */
record FinishedSends(Path directory, String stream, Duration memory) {
  private static final String ANY = "any";
  private static final String NO_KEY = "no key";

  /** Throws if sending this file would count it a second time. */
  void requireNew(Upload upload, Optional<String> key) throws IOException {
    Optional<Instant> underKey = key.isPresent() ? finished(upload, under(key)) : Optional.empty();
    if (underKey.isPresent() && underKey.get().plus(memory).isAfter(Instant.now())) {
      return;
    }
    // Under two keys, the same lines are two files.
    Optional<Instant> before =
        underKey.isPresent() ? underKey : finished(upload, key.isPresent() ? NO_KEY : ANY);
    if (before.isPresent()) {
      throw new CommandFailure(
          "This file was sent to the stream on %s, and the stream has no event ids to tell a copy by. Give --again to count it again. Nothing was sent."
              .formatted(before.get().truncatedTo(ChronoUnit.SECONDS)));
    }
  }

  void add(Upload upload, Optional<String> key) throws IOException {
    Files.createDirectories(directory);
    for (String how : List.of(ANY, under(key))) {
      for (Path mark : marks(upload, how)) {
        // The stack's memory of a key starts with the first send under it.
        if (!Files.exists(mark)) {
          Files.write(mark, new byte[0]);
        }
      }
    }
  }

  private Optional<Instant> finished(Upload upload, String how) throws IOException {
    for (Path mark : marks(upload, how)) {
      if (Files.exists(mark)) {
        return Optional.of(Files.getLastModifiedTime(mark).toInstant());
      }
    }
    return Optional.empty();
  }

  private static String under(Optional<String> key) {
    return key.map(name -> "key " + name).orElse(NO_KEY);
  }

  private List<Path> marks(Upload upload, String how) {
    return Stream.of(upload.lines(), upload.records().fingerprint())
        .map(print -> String.join("\n", stream, print, how).getBytes(UTF_8))
        .map(name -> directory.resolve(UUID.nameUUIDFromBytes(name).toString()))
        .toList();
  }
}
