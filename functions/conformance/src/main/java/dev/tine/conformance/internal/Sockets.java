package dev.tine.conformance.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Checks where a server's process listens, as Linux reports it. */
public final class Sockets {
  private static final String LISTENING = "0A";

  /** 127.0.0.1 as the kernel prints it, alone or at the end of an IPv6 address. */
  private static final String LOOPBACK = "(0000000000000000FFFF0000)?0100007F:[0-9A-F]{4}";

  private Sockets() {}

  /** Asserts that the process listens, and only on 127.0.0.1. */
  public static void assertLoopbackOnly(long pid) throws IOException {
    Path process = Path.of("/proc", Long.toString(pid));
    assumeTrue(Files.isDirectory(process), "Only Linux lists a process's sockets in files.");
    Set<String> open = descriptors(process);
    List<String> addresses = new ArrayList<>();
    for (String protocol : List.of("tcp", "tcp6", "udp", "udp6")) {
      Path table = process.resolve("net").resolve(protocol);
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] fields = line.strip().split(" +", -1);
        if ((protocol.startsWith("udp") || fields[3].equals(LISTENING))
            && open.contains("socket:[" + fields[9] + "]")) {
          addresses.add(fields[1]);
        }
      }
    }
    assertThat(addresses).isNotEmpty().allMatch(address -> address.matches(LOOPBACK));
  }

  private static Set<String> descriptors(Path process) throws IOException {
    Set<String> targets = new HashSet<>();
    try (Stream<Path> links = Files.list(process.resolve("fd"))) {
      for (Path link : links.toList()) {
        try {
          targets.add(Files.readSymbolicLink(link).toString());
        } catch (NoSuchFileException closedMeanwhile) {
          // A descriptor that has been closed does not listen.
        }
      }
    }
    return targets;
  }
}
