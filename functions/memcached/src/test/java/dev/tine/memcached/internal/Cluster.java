package dev.tine.memcached.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tine.emulators.internal.servers.StoreServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The servers and the stores of one test, which end together. */
final class Cluster implements AutoCloseable {
  private final List<StoreServer> servers = new ArrayList<>();
  private final List<MemcachedStore> stores = new ArrayList<>();

  StoreServer start(Path data, String... arguments) {
    servers.add(
        StoreServer.start(
            "memcached", data.resolve("server" + servers.size()), List.of(arguments)));
    return servers.get(servers.size() - 1);
  }

  MemcachedStore open(StoreServer... listed) {
    return open(Stream.of(listed).map(server -> server.url().getAuthority()).collect(joining(",")));
  }

  MemcachedStore open(String addresses) {
    stores.add(
        (MemcachedStore)
            new MemcachedProvider().open(URI.create("memcached://" + addresses)).store());
    return stores.get(stores.size() - 1);
  }

  /** Sends a command as an operator would, and returns the first line of the answer. */
  static String tell(StoreServer server, String command) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      socket.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    stores.forEach(MemcachedStore::close);
    servers.forEach(StoreServer::close);
  }
}
