package dev.tine.hdfs.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tine.internal.store.Bytes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * One server plays a name node and two data nodes. The name node redirects to the first by name,
 * unless that node's address is excluded.
 */
class DataNodesTest {
  private static final Bytes CONTENT = Bytes.of("content");

  enum Health {
    WELL,
    HANGS_UP,
    STOPS_HALF_WAY,
    ANSWERS_WITH_AN_ERROR
  }

  private final AtomicInteger requestsToFirst = new AtomicInteger();
  private volatile Health first = Health.HANGS_UP;
  private volatile boolean hasSecond = true;
  private HttpServer server;
  private DataNodes nodes;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/webhdfs", this::redirect);
    server.createContext("/second", exchange -> serve(exchange, Health.WELL));
    server.createContext(
        "/first",
        exchange -> {
          requestsToFirst.incrementAndGet();
          serve(exchange, first);
        });
    server.start();
    URI url = URI.create("webhdfs://127.0.0.1:" + server.getAddress().getPort() + "/tine");
    nodes = new DataNodes(HdfsProvider.connect(url), Clock.systemUTC());
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "WELL")
  void aReadGoesToAnotherNode(Health health) throws IOException {
    first = health;

    assertThat(nodes.open("a").body()).isEqualTo(CONTENT);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "WELL")
  void aWriteGoesToAnotherNodeUnderAnotherPath(Health health) throws IOException {
    first = health;

    assertThat(nodes.create(List.of("a", "b").iterator()::next, CONTENT)).isEqualTo("b");
  }

  @Test
  void aNodeThatFailedIsLeftOutUntilNoOtherIsLeft() throws IOException {
    nodes.open("a");
    first = Health.WELL;
    requestsToFirst.set(0);

    assertThat(nodes.open("a").body()).isEqualTo(CONTENT);
    assertThat(requestsToFirst).hasValue(0);

    hasSecond = false;
    assertThat(nodes.open("a").body()).isEqualTo(CONTENT);
    assertThat(requestsToFirst).hasValue(1);
  }

  @Test
  void ifNoNodeWorksTheFailureNamesOneAndItsReason() {
    first = Health.ANSWERS_WITH_AN_ERROR;
    hasSecond = false;

    assertThatIOException()
        .isThrownBy(() -> nodes.open("a"))
        .withMessageContainingAll("data node localhost:", "Disk failed");
  }

  private void redirect(HttpExchange exchange) throws IOException {
    boolean excluded = exchange.getRequestURI().getQuery().contains("&excludedatanodes=127.0.0.1&");
    exchange
        .getResponseHeaders()
        .add(
            "Location",
            "http://localhost:"
                + server.getAddress().getPort()
                + (excluded ? "/second" : "/first"));
    answer(exchange, excluded && !hasSecond ? 403 : 307, "{}", 0);
  }

  private static void serve(HttpExchange exchange, Health health) throws IOException {
    int success = exchange.getRequestMethod().equals("PUT") ? 201 : 200;
    switch (health) {
      case WELL -> answer(exchange, success, "content", 0);
      case HANGS_UP -> throw new IOException("The server drops the connection.");
      case STOPS_HALF_WAY -> answer(exchange, success, "con", 4);
      case ANSWERS_WITH_AN_ERROR ->
          answer(exchange, 403, "{\"RemoteException\": {\"message\": \"Disk failed\"}}", 0);
    }
  }

  private static void answer(HttpExchange exchange, int status, String body, int missingBytes)
      throws IOException {
    exchange.getRequestBody().readAllBytes();
    exchange.sendResponseHeaders(status, body.length() + missingBytes);
    exchange.getResponseBody().write(body.getBytes(UTF_8));
    exchange.getResponseBody().flush();
    exchange.getResponseBody().close();
  }
}
