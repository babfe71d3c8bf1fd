package dev.tine.local.internal.stack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.http.Replies;
import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StoreProxyTest {
  private static final String LOG = "job#log";
  private static final String CELL = "job#cells#1#7";

  /** The writes that have landed, and the kills, in order. */
  private final List<String> seen = new CopyOnWriteArrayList<>();

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final LoopbackServer store = new LoopbackServer(0);
  private final StoreProxy proxy =
      new StoreProxy(
          store.url(),
          copy -> {
            seen.add("kill " + copy);
            return 1;
          });

  StoreProxyTest() throws IOException {
    store.serve(
        exchange -> {
          seen.add(Wire.JSON.readTree(exchange.getRequestBody()).at("/Item/pk/S").asText());
          Replies.json(exchange, Map.of());
        });
  }

  @AfterEach
  void stop() {
    proxy.close();
    store.close();
  }

  private void write(String copy, String... partitions) {
    for (String partition : partitions) {
      HttpRequest request =
          HttpRequest.newBuilder(proxy.url())
              .header("Authorization", "AWS4-HMAC-SHA256 Credential=" + copy + "/today")
              .header("Content-Type", "application/x-amz-json-1.0")
              .header("X-Amz-Date", "today")
              .header("X-Amz-Target", "DynamoDB_20120810.PutItem")
              .POST(
                  HttpRequest.BodyPublishers.ofString(
                      "{\"Item\":{\"pk\":{\"S\":\"" + partition + "\"}}}"))
              .build();
      // A write that is dropped gets no reply.
      http.sendAsync(request, HttpResponse.BodyHandlers.discarding())
          .exceptionally(cut -> null)
          .join();
    }
  }

  @Test
  void aKillBetweenCellsLetsJustSoManyOfOneCopysLand() {
    assertThat(proxy.killAt(new KillPoint.BetweenCells(2))).isNotDone();
    write("a", LOG, "job#cells#e#id", CELL);
    write("b", CELL);
    write("a", CELL, CELL, CELL);
    write("b", CELL);

    assertThat(seen).containsExactly(LOG, "job#cells#e#id", CELL, CELL, CELL, "kill a", CELL);
  }

  @Test
  void aCommitIsDroppedOrLandsAfterTheKill() {
    assertThat(proxy.killAt(new KillPoint.BeforeCommit())).isNotDone();
    write("a", LOG);
    assertThat(proxy.killAt(new KillPoint.DuringCommit())).isNotDone();
    write("b", LOG, CELL);

    assertThat(seen).containsExactly("kill a", "kill b", LOG);
  }

  @Test
  void aKillBeforeTheReplySparesASweepAndACopyThatHasCommittedNothing() {
    assertThat(proxy.killAt(new KillPoint.BeforeReply())).isNotDone();
    write("a", LOG);
    proxy.beforeReply("a", true);
    proxy.beforeReply("a", false);
    write("b", LOG);
    proxy.beforeReply("b", false);

    assertThat(seen).containsExactly(LOG, LOG, "kill b");
  }
}
