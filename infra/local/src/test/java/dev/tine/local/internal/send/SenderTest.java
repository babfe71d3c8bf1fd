package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.local.internal.client.Api;
import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.http.Replies;
import dev.tine.local.internal.sources.Via;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SenderTest {
  @Test
  void aSendWhoseReportCouldNotBeWrittenIsResumed(@TempDir Path sendIds) throws IOException {
    List<String> keys = new CopyOnWriteArrayList<>();
    PrintWriter working = new PrintWriter(new StringWriter());
    PrintWriter closed = new PrintWriter(new StringWriter());
    closed.close();

    try (LoopbackServer stack = new LoopbackServer(0);
        RecordFile file =
            RecordFile.read(new ByteArrayInputStream("a".getBytes(UTF_8)), UTF_8, Via.HTTP)) {
      stack.serve(
          exchange -> {
            if (exchange.getRequestMethod().equals("GET")) {
              Replies.problem(exchange, 404, "A deployment has no such route.");
            } else {
              keys.add(exchange.getRequestHeaders().getFirst("Idempotency-Key"));
              Replies.json(exchange, Map.of());
            }
          });
      for (PrintWriter out : List.of(closed, working, working)) {
        new Sender(new Api(stack.url(), null), "s", Via.HTTP, out, working).send(file, sendIds);
      }
    }

    assertThat(keys.get(1)).isEqualTo(keys.get(0)).isNotEqualTo(keys.get(2));
  }
}
