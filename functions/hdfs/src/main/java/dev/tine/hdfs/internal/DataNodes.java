package dev.tine.hdfs.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tine.internal.store.Bytes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Moves a file's bytes through a data node that works. The name node goes on redirecting to a dead
 * one for about ten minutes, unless it is asked for another.
 */
final class DataNodes {
  private static final int TRIES = 5;
  private static final int REDIRECT = 307;

  /** For this long a node that failed is left out, so that not every request waits for it. */
  private static final Duration AVOIDED = Duration.ofMinutes(1);

  private final WebHdfs hdfs;
  private final Clock clock;
  private final Map<String, Instant> avoidedUntil = new ConcurrentHashMap<>();

  private record Transfer(String path, Reply reply) {}

  DataNodes(WebHdfs hdfs, Clock clock) {
    this.hdfs = hdfs;
    this.clock = clock;
  }

  /** Returns the reply that holds a file's content, or says why it does not. */
  Reply open(String path) throws IOException {
    return transfer("GET", () -> path, "OPEN", Bytes.EMPTY).reply();
  }

  /** Like {@link #open(String)}, for a part of the content. */
  Reply open(String path, int from, int length) throws IOException {
    String operation = "OPEN&offset=" + from + "&length=" + length;
    return transfer("GET", () -> path, operation, Bytes.EMPTY).reply();
  }

  /**
   * Writes a file, and returns its path.
   *
   * @param paths gives a new path for each try, as a node that failed may still be writing its own
   */
  String create(Supplier<String> paths, Bytes content) throws IOException {
    // Without sync_block, a data node acknowledges a block that is not yet on its disk.
    Transfer transfer = transfer("PUT", paths, "CREATE&createflag=create,sync_block", content);
    transfer.reply().expect(201);
    return transfer.path();
  }

  private Transfer transfer(String method, Supplier<String> paths, String operation, Bytes content)
      throws IOException {
    avoidedUntil.values().removeIf(clock.instant()::isAfter);
    Set<String> avoided = new TreeSet<>(avoidedUntil.keySet());
    IOException failure = null;
    for (int tried = 0; tried < TRIES; tried++) {
      String path = paths.get();
      Reply reply = hdfs.ask(method, path, operation + excluding(avoided));
      if (reply.isFailure() && !avoided.isEmpty()) {
        // No other node is left, and one of these may be back.
        avoided.forEach(avoidedUntil::remove);
        avoided.clear();
        reply = hdfs.ask(method, path, operation);
      }
      if (reply.status() != REDIRECT) {
        return new Transfer(path, reply);
      }
      try {
        Reply answer = WebHdfs.send(method, reply.location(), content);
        if (answer.isFailure()) {
          throw answer.failure();
        }
        return new Transfer(path, answer);
      } catch (IOException e) {
        URI node = URI.create(reply.location());
        failure =
            new IOException(
                "The data node %s failed: %s".formatted(node.getAuthority(), e.getMessage()), e);
        String address = addressOf(node.toURL().getHost());
        avoided.add(address);
        avoidedUntil.put(address, clock.instant().plus(AVOIDED));
      }
    }
    throw requireNonNull(failure);
  }

  private static String excluding(Set<String> addresses) {
    return addresses.isEmpty()
        ? ""
        : "&excludedatanodes=" + URLEncoder.encode(String.join(",", addresses), UTF_8);
  }

  /**
   * The name node looks a data node up by its IP address. It ignores a host name, and an address
   * with the HTTP port, though its own redirect has both.
   */
  static String addressOf(String host) {
    try {
      return InetAddress.getByName(host).getHostAddress();
    } catch (UnknownHostException leftToTheNameNodesRandomChoice) {
      return host;
    }
  }
}
