package dev.tine.memcached.internal;

import com.spotify.folsom.GetResult;
import com.spotify.folsom.MemcacheClient;
import com.spotify.folsom.MemcacheClientBuilder;
import com.spotify.folsom.MemcacheClosedException;
import com.spotify.folsom.MemcacheStatus;
import dev.tine.internal.store.StoreException;
import dev.tine.internal.store.StoreUrl;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one server, which is made at the first request.
 *
 * <p>It uses the text protocol. There a {@code cas} that finds no memory leaves the old item in
 * place, whereas a {@code set}, and the binary and meta protocols' conditional writes, delete it.
 */
final class Node implements AutoCloseable {
  private static final int TIMEOUT_MILLIS = 5_000;
  private static final int RECONNECT_MILLIS = 200;

  private final StoreUrl.Server address;
  private @Nullable MemcacheClient<byte[]> client;

  Node(StoreUrl.Server address) {
    this.address = address;
  }

  /** Reads items with their {@code cas} numbers. An absent one has no entry. */
  Map<String, GetResult<byte[]>> read(List<String> keys) {
    return send(memcached -> memcached.casGetAsMap(keys));
  }

  /** Sends a request for each element without waiting in between, and awaits every answer. */
  <T> List<MemcacheStatus> write(
      List<T> elements,
      BiFunction<MemcacheClient<byte[]>, T, CompletionStage<MemcacheStatus>> request) {
    return send(
        memcached -> {
          List<CompletableFuture<MemcacheStatus>> answers =
              elements.stream()
                  .map(each -> request.apply(memcached, each).toCompletableFuture())
                  .toList();
          return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
              .thenApply(done -> answers.stream().map(CompletableFuture::join).toList());
        });
  }

  /** Reads a group of statistics: "settings", or the empty text for the general ones. */
  Map<String, String> stats(String group) {
    return send(memcached -> memcached.getStats(group)).values().iterator().next().getStats();
  }

  Crawler crawler() {
    return new Crawler(address);
  }

  /** Returns whether a write was stored. If it neither was stored nor was refused, this throws. */
  boolean stored(MemcacheStatus status) {
    return switch (status) {
      case OK -> true;
      case KEY_EXISTS, KEY_NOT_FOUND, ITEM_NOT_STORED -> false;
      case OUT_OF_MEMORY ->
          throw failure(
              "it is full. Raise its limit with 'cache_memlimit', because a restart would lose the state.",
              null);
      case VALUE_TOO_LARGE -> throw failure("an item is larger than its option -I allows.", null);
      default -> throw failure("it answered " + status + ".", null);
    };
  }

  /**
   * Sends once more on a new connection, since the old one may have died while the function slept.
   */
  private <T> T send(Function<MemcacheClient<byte[]>, CompletionStage<T>> request) {
    for (boolean again = false; ; again = true) {
      try {
        return request.apply(connected()).toCompletableFuture().join();
      } catch (CompletionException e) {
        if (again || !(e.getCause() instanceof MemcacheClosedException)) {
          throw failure(String.valueOf(e.getCause()), e);
        }
      }
    }
  }

  private MemcacheClient<byte[]> connected() {
    MemcacheClient<byte[]> memcached = client();
    try {
      if (!memcached.isConnected()) {
        memcached.awaitConnected(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
      }
      return memcached;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure("the wait for a connection was interrupted.", e);
    } catch (TimeoutException | RuntimeException e) {
      throw failure("no connection could be made.", e);
    }
  }

  private synchronized MemcacheClient<byte[]> client() {
    if (client == null) {
      client =
          MemcacheClientBuilder.newByteArrayClient()
              .withAddress(address.host(), address.port())
              .withConnectionTimeoutMillis(TIMEOUT_MILLIS)
              .withBackoff(attempt -> RECONNECT_MILLIS)
              .withMaxOutstandingRequests(100_000)
              .withRetry(false)
              .connectAscii();
    }
    return client;
  }

  private StoreException failure(String why, @Nullable Throwable cause) {
    return new StoreException("A request to Memcached at " + address + " failed: " + why, cause);
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.shutdown();
    }
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
