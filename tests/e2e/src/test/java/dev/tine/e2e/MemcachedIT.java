package dev.tine.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.emulators.internal.servers.StoreServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens to a Memcached server, a count is exact, or the stack stops with the cause. */
@Tag("server")
@ResourceLock("a large server")
class MemcachedIT {
  @TempDir Path data;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFlushOrARestartStopsIngestAndQueriesAndAcknowledgesNothing(boolean restart)
      throws IOException {
    try (StoreServer server = StoreServer.start("memcached", data);
        RunningStack stack = on(server)) {
      RunningStack.json(stack.post("/streams/sentences", "cat cat"));
      assertThat(Words.total(stack, "cat")).isEqualTo(2);

      if (restart) {
        server.restart();
      } else {
        tell(server, "flush_all");
      }

      assertStopped(stack.post("/drpc/words", "cat"), "has lost the state");
      assertStopped(stack.post("/drpc/words", "dog"), "has lost the state");
      assertStopped(stack.post("/streams/sentences", "cat"), "has lost the state");
      byte[] line = "cat".getBytes(UTF_8);
      assertThat(Tine.run(stack.command("send", "sentences", "-", "--via", "kinesis"), line).err())
          .contains("has lost the state", "0 of 1 records are counted");
      assertThat(RunningStack.json(stack.get("/status")).path("deadLetters").asInt(-1)).isZero();
    }
  }

  @Test
  void aServerThatMayEvictIsRefusedBeforeAnythingIsCounted() throws IOException {
    try (StoreServer server = StoreServer.start("memcached", data, List.of("-m", "64"));
        RunningStack stack = on(server)) {
      assertStopped(stack.post("/streams/sentences", "cat"), "may evict items");
      assertThat(Words.total(stack, "cat")).isZero();
    }
  }

  @Test
  void aFullServerHoldsIngestUntilItIsGivenMoreAndNoCountIsWrongMeanwhile() throws IOException {
    List<String> small = List.of("-M", "-o", "slab_automove=0", "-m", "2");
    try (StoreServer server = StoreServer.start("memcached", data, small);
        RunningStack stack = on(server)) {
      int accepted = 0;
      HttpResponse<String> reply = sendPart(stack, 0);
      while (reply.statusCode() == 200 && accepted < 100) {
        reply = sendPart(stack, ++accepted);
      }
      assertThat(reply.body()).contains("it is full");
      assertThat(Words.total(stack, "all")).isPositive().isEqualTo(accepted);
      assertThat(Words.lookedUp(stack, part(accepted))).isEmpty();

      tell(server, "cache_memlimit 64");

      int refused = accepted;
      RunningStack.json(Mishaps.onceWell(() -> sendPart(stack, refused)));
      assertThat(Words.total(stack, "all")).isEqualTo(accepted + 1);
      for (int i = 0; i <= accepted; i++) {
        assertThat(Words.lookedUp(stack, part(i)).values()).hasSameSizeAs(part(i)).containsOnly(1L);
      }
    }
  }

  private static List<String> part(int number) {
    return IntStream.range(0, 1_000).mapToObj(i -> "p" + number + "w" + i).toList();
  }

  private static HttpResponse<String> sendPart(RunningStack stack, int number) {
    String line = "all " + String.join(" ", part(number));
    return stack.post("/streams/sentences", line, "Idempotency-Key", "part" + number);
  }

  private static RunningStack on(StoreServer server) throws IOException {
    return new RunningStack("stores", "--store", "counts=" + server.url());
  }

  private static void assertStopped(HttpResponse<String> reply, String cause) {
    assertThat(reply.body()).contains(cause);
    assertThat(reply.statusCode()).isEqualTo(409);
  }

  private static void tell(StoreServer server, String command) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      socket.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
      assertThat(socket.getInputStream().readNBytes(2)).asString(UTF_8).isEqualTo("OK");
    }
  }
}
