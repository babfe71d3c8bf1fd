package dev.tine.local.internal.sources;

import dev.tine.emulators.internal.SetupException;
import java.io.IOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;

/**
 * A free TCP port among those to which the Fetch standard forbids a browser to connect. It keeps
 * web pages from a server that cannot check a request's origin.
 */
final class BlockedPort implements AutoCloseable {
  private static final List<Integer> PORTS =
      List.of(10080, 6665, 6666, 6667, 6668, 6669, 6697, 6566, 4045, 3659, 1719, 1720, 1723);

  /** The UDP port of the same number, which keeps other stacks off until the server has bound. */
  private final DatagramSocket claim;

  private BlockedPort(DatagramSocket claim) {
    this.claim = claim;
  }

  static BlockedPort take() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    for (int port : PORTS) {
      DatagramSocket claim = null;
      try {
        claim = new DatagramSocket(port, loopback);
        new ServerSocket(port, 1, loopback).close();
        return new BlockedPort(claim);
      } catch (BindException taken) {
        if (claim != null) {
          claim.close();
        }
      }
    }
    throw new SetupException(
        "The SQS emulator needs one of the ports %s, and all are taken. Stop another stack."
            .formatted(PORTS));
  }

  int number() {
    return claim.getLocalPort();
  }

  @Override
  public void close() {
    claim.close();
  }
}
