package dev.tine.local.internal.stack;

import com.sun.net.httpserver.HttpExchange;
import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.http.Relay;
import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Stands between ingest and the store, where it can kill a function between two writes. Each copy
 * signs with its own name as its access key, which tells the proxy whose write it holds.
 */
final class StoreProxy implements AutoCloseable {
  private final LoopbackServer server = new LoopbackServer(0);
  private final URI store;
  private final ToLongFunction<String> kill;
  private final boolean cellsElsewhere;
  private volatile @Nullable Trap trap;

  /**
   * Forwards to {@code store}.
   *
   * @param kill ends the named copy, and returns its process id
   * @param cellsElsewhere whether a batch may write no cell here, so that it is known by its
   *     receipts
   */
  StoreProxy(URI store, ToLongFunction<String> kill, boolean cellsElsewhere) throws IOException {
    this.cellsElsewhere = cellsElsewhere;
    this.store = store;
    this.kill = kill;
    server.serve(this::handle);
  }

  URI url() {
    return server.url();
  }

  /** See {@link Stack#killIngestMidBatch}. */
  synchronized CompletableFuture<Long> killAfter(int cellWrites) {
    Trap armed = trap;
    if (armed == null || armed.sprung.isDone()) {
      armed = new Trap(cellWrites);
      trap = armed;
    }
    return armed.sprung;
  }

  private void handle(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    Trap armed = trap;
    String action = exchange.getRequestHeaders().getFirst("X-Amz-Target");
    if (armed != null && armed.mayCatch(signer(exchange)) && action.endsWith(".PutItem")) {
      armed.write(exchange, body);
    } else {
      Relay.forward(exchange, body, store);
    }
  }

  private static String signer(HttpExchange exchange) {
    String authorization = exchange.getRequestHeaders().getFirst("Authorization");
    return authorization.substring(authorization.indexOf('=') + 1, authorization.indexOf('/'));
  }

  @Override
  public void close() {
    server.close();
  }

  /** Takes writes one at a time, so that each has landed or is dropped when the function dies. */
  private final class Trap {
    private final CompletableFuture<Long> sprung = new CompletableFuture<>();
    private int cellWritesLeft;
    private volatile @Nullable String victim;

    Trap(int cellWrites) {
      cellWritesLeft = cellWrites;
    }

    boolean mayCatch(String copy) {
      return victim == null ? !sprung.isDone() : copy.equals(victim);
    }

    synchronized void write(HttpExchange exchange, byte[] body) throws IOException {
      String copy = signer(exchange);
      String type = Wire.JSON.readTree(body).at("/Item/t/S").asText();
      boolean isCell = type.equals("cell");
      boolean isUnderWay = isCell || (cellsElsewhere && type.equals("receipt"));
      if (victim == null && isUnderWay && !sprung.isDone()) {
        victim = copy;
      }
      if (copy.equals(victim)) {
        // A batch with too few cells is stopped at its next write to a head, short of its commit.
        if (sprung.isDone() || type.equals("head") || (isCell && cellWritesLeft-- == 0)) {
          sprung.complete(kill.applyAsLong(copy));
          return;
        }
      }
      Relay.forward(exchange, body, store);
    }
  }
}
