package dev.tine.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Sends records to a stack while parts of it are killed. */
final class Mishaps {
  private final RunningStack stack;

  Mishaps(RunningStack stack) {
    this.stack = stack;
  }

  /**
   * Sends lines, and sends them again under the same key for as long as the stack is in trouble.
   */
  void send(List<String> lines) {
    String key = UUID.randomUUID().toString();
    RunningStack.json(
        Mishaps.onceWell(
            () ->
                stack.post(
                    "/streams/sentences", String.join("\n", lines), "Idempotency-Key", key)));
  }

  /**
   * Sends lines, and has something happen once their txid has committed, and so as its cells are
   * written.
   */
  void sendThrough(List<String> lines, Runnable mishap) {
    long before = txid();
    CompletableFuture<Void> sent =
        CompletableFuture.runAsync(() -> send(lines), task -> new Thread(task).start());
    while (!sent.isDone() && txid() == before) {
      LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }
    mishap.run();
    Tine.await(sent);
  }

  private long txid() {
    return RunningStack.json(onceWell(() -> stack.get("/status"))).required("txid").asLong();
  }

  /** Repeats a request until its reply is not a server error. */
  static HttpResponse<String> onceWell(Supplier<HttpResponse<String>> request) {
    Instant deadline = Instant.now().plus(Tine.PATIENCE);
    HttpResponse<String> reply = request.get();
    while (reply.statusCode() >= 500 && Instant.now().isBefore(deadline)) {
      LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
      reply = request.get();
    }
    return reply;
  }

  /** Has the stack's copies of both functions die, by SIGKILL. */
  void killFunctions() {
    kill("QuarkusStreamHandler|/bootstrap");
  }

  /** Has the server that the stack started for a kind of store die, by SIGKILL. */
  void killServer(String kind) {
    kill(kind.equals("memcached") ? "/memcached --listen" : " -cp \\S*/tine/" + kind + "-");
  }

  private void kill(String commandLine) {
    Pattern pattern = Pattern.compile(commandLine);
    List<ProcessHandle> victims =
        stack.process().children().stream()
            .filter(child -> pattern.matcher(child.info().commandLine().orElse("")).find())
            .toList();
    assertThat(victims).as(commandLine).isNotEmpty();
    victims.forEach(ProcessHandle::destroyForcibly);
    Processes.awaitEnd(victims);
  }
}
