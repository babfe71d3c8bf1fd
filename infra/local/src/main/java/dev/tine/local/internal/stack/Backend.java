package dev.tine.local.internal.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.emulators.internal.SetupException;
import dev.tine.emulators.internal.UserCache;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.UUID;

/** Where a stack keeps its tables, streams and queues. */
public sealed interface Backend {
  /** Emulators that forget everything when the stack stops. */
  record Memory() implements Backend {}

  /** LocalStack, or anything else that serves all three APIs at one address. */
  record Endpoint(URI url) implements Backend {
    /** The tables there outlive a stack, and so every stack on them finds the same files. */
    Path bucket() {
      String host = url.getHost().toLowerCase(Locale.ROOT).replace("localhost", "127.0.0.1");
      return UserCache.directory()
          .resolve("buckets")
          .resolve(host.replaceAll("[^\\w.-]", "_") + "_" + url.getPort());
    }
  }

  /** Emulators that keep everything in a directory. */
  record Directory(Path path) implements Backend {
    /** Keeps other stacks out until {@code resources} close, and returns the data's own id. */
    String claim(Resources resources) throws IOException {
      if (Files.exists(path) && !Files.isDirectory(path)) {
        throw new SetupException(path + " is a file. Give --data a directory.");
      }
      FileChannel file =
          resources.add(
              FileChannel.open(
                  Files.createDirectories(path).resolve("id"),
                  StandardOpenOption.CREATE,
                  StandardOpenOption.READ,
                  StandardOpenOption.WRITE));
      if (file.tryLock() == null) {
        throw new SetupException(
            "Another stack is using " + path + ". Stop it, or give --data another directory.");
      }
      if (file.size() == 0) {
        file.write(UTF_8.encode(UUID.randomUUID().toString()), 0);
      }
      return new String(Channels.newInputStream(file).readAllBytes(), UTF_8);
    }
  }
}
