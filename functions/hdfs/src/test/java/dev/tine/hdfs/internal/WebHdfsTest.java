package dev.tine.hdfs.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.sun.net.httpserver.HttpServer;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.StoreException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Replies that a cluster of one healthy name node never gives. */
class WebHdfsTest {
  private final List<HttpServer> servers = new ArrayList<>();

  @AfterEach
  void stop() {
    servers.forEach(server -> server.stop(0));
  }

  @Test
  void aStandbyIsPassedOverForTheActiveNameNode() throws IOException {
    String standby =
        answering(403, "{\"RemoteException\": {\"exception\": \"StandbyException\"}}", 0);

    assertThat(open(standby + "," + answering(200, "content", 0)).get("a"))
        .isEqualTo(Bytes.of("content"));
  }

  @Test
  void aNotFoundThatIsNotFromHdfsIsAFailure() throws IOException {
    FileStore files = open(answering(404, "<html>No such page</html>", 0));

    assertThatExceptionOfType(StoreException.class)
        .isThrownBy(() -> files.get("a"))
        .withMessageContaining("404");
  }

  @Test
  void aReplyThatIsCutShortIsAFailure() throws IOException {
    FileStore files = open(answering(200, "half", 4));

    assertThatExceptionOfType(StoreException.class).isThrownBy(() -> files.get("a"));
  }

  private static FileStore open(String nameNodes) {
    return new HdfsProvider().open(URI.create("webhdfs://" + nameNodes + "/tine")).files();
  }

  private String answering(int status, String body, int missingBytes) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(status, body.length() + missingBytes);
          exchange.getResponseBody().write(body.getBytes(UTF_8));
          exchange.getResponseBody().flush();
          // If bytes are missing this throws, and the server then drops the connection.
          exchange.getResponseBody().close();
        });
    server.start();
    servers.add(server);
    return "127.0.0.1:" + server.getAddress().getPort();
  }
}
