package dev.tine.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.http.Replies;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands in front of a stack. It passes every request on, and loses the replies to some posts. */
final class FlakyLink implements AutoCloseable {
  private enum Fault {
    /** Every other post loses its connection once the stack has answered. */
    CUT,
    /** The first post is never answered. */
    HANG
  }

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final LoopbackServer server = new LoopbackServer(0);
  private final AtomicInteger posts = new AtomicInteger();
  private final CompletableFuture<Void> hanging = new CompletableFuture<>();
  private final CompletableFuture<Void> released = new CompletableFuture<>();
  private final RunningStack stack;
  private final Fault fault;

  private FlakyLink(RunningStack stack, Fault fault) throws IOException {
    this.stack = stack;
    this.fault = fault;
    server.serve(this::handle);
  }

  /** Runs a command whose every post is carried out, cut off, and must be made again. */
  static Tine.Exit runWithCuts(RunningStack stack, String... args) throws IOException {
    try (FlakyLink link = new FlakyLink(stack, Fault.CUT)) {
      Tine.Exit exit = Tine.run(link.command(args));
      assertThat(link.posts).as("posts, after %s", exit).hasValueGreaterThan(1);
      return exit;
    }
  }

  /** Kills a command once the stack has carried out its first post, before it hears of that. */
  static void interrupt(RunningStack stack, String... args) throws IOException {
    try (FlakyLink link = new FlakyLink(stack, Fault.HANG)) {
      Tine tine = Tine.start(link.command(args));
      Tine.await(link.hanging);
      tine.kill();
    }
  }

  private ProcessBuilder command(String... args) {
    ProcessBuilder command = Tine.command(args);
    command.command().addAll(List.of("--url", server.url().toString()));
    return command;
  }

  private void handle(HttpExchange exchange) throws IOException {
    HttpResponse<byte[]> reply = forward(exchange);
    if (exchange.getRequestMethod().equals("POST") && posts.incrementAndGet() % 2 == 1) {
      if (fault == Fault.HANG) {
        hanging.complete(null);
        released.join();
      }
      throw new IOException("cut");
    }
    exchange.getResponseHeaders().put("Content-Type", reply.headers().allValues("Content-Type"));
    Replies.send(exchange, reply.statusCode(), reply.body());
  }

  private HttpResponse<byte[]> forward(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readAllBytes();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(stack.url().resolve(exchange.getRequestURI()))
            .method(exchange.getRequestMethod(), BodyPublishers.ofByteArray(body));
    for (String name : List.of("Content-Type", "Idempotency-Key")) {
      exchange
          .getRequestHeaders()
          .getOrDefault(name, List.of())
          .forEach(v -> request.header(name, v));
    }
    return Tine.await(http.sendAsync(request.build(), BodyHandlers.ofByteArray()));
  }

  @Override
  public void close() {
    released.complete(null);
    server.close();
  }
}
