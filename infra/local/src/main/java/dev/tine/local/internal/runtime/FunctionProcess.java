package dev.tine.local.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.tine.definition.internal.Role;
import dev.tine.emulators.internal.AwsJson;
import dev.tine.emulators.internal.ChildProcesses;
import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.http.Replies;
import java.io.IOException;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One copy of a function, behind a Runtime API of its own. It takes one event at a time. */
public final class FunctionProcess implements AutoCloseable {
  private static final class Invocation {
    private final String id = UUID.randomUUID().toString();
    private final CompletableFuture<Result> result = new CompletableFuture<>();
    private final byte[] event;

    Invocation(byte[] event) {
      this.event = event;
    }
  }

  private final Role role;
  private final LoopbackServer api = new LoopbackServer(0);
  private final Process process;
  private final BlockingQueue<Invocation> inbox = new LinkedBlockingQueue<>();
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private volatile @Nullable Invocation current;

  public FunctionProcess(Role role, ProcessBuilder builder) throws IOException {
    this.role = role;
    api.serve(this::handle);
    builder.environment().put("AWS_LAMBDA_RUNTIME_API", api.url().getAuthority());
    process = ChildProcesses.start(builder);
    CompletableFuture<Void> unused = process.onExit().thenRun(this::exited);
  }

  /** Waits until the function asks for its first event. False if it dies first. */
  boolean awaitStart() {
    return started.join();
  }

  int awaitExit() {
    return process.onExit().join().exitValue();
  }

  boolean isBusy() {
    Invocation invocation = current;
    return invocation != null && !invocation.result.isDone() && process.isAlive();
  }

  public long pid() {
    return process.pid();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Sends SIGKILL, waits for the process to go, and returns its id. */
  long kill() {
    ChildProcesses.kill(process);
    return process.pid();
  }

  public Result invoke(byte[] event) throws InterruptedException {
    Invocation invocation = new Invocation(event);
    current = invocation;
    inbox.add(invocation);
    if (!process.isAlive()) {
      exited();
    }
    try {
      return invocation.result.get(role.timeout().toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException | ExecutionException e) {
      kill();
      return Result.lost(
          "Sandbox.Timedout", "Timed out after " + role.timeout().toSeconds() + " seconds.");
    }
  }

  private void exited() {
    started.complete(false);
    Invocation invocation = current;
    if (invocation != null) {
      invocation.result.complete(death());
    }
  }

  /** Waits for the process to exit, and returns what Lambda then says of its invocation. */
  Result death() {
    return Result.lost(
        "Runtime.ExitError",
        "The %s function exited with status %d.".formatted(role.handler(), awaitExit()));
  }

  private void handle(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    if (path.endsWith("/invocation/next")) {
      next(exchange);
      return;
    }
    byte[] body = exchange.getRequestBody().readAllBytes();
    Replies.send(exchange, 202, new byte[0]);
    Invocation invocation = current;
    if (invocation == null || !path.contains(invocation.id)) {
      return;
    }
    Result.Kind kind = path.endsWith("/response") ? Result.Kind.REPLIED : Result.Kind.FAILED;
    invocation.result.complete(
        body.length > Result.PAYLOAD_BYTES
            ? Result.lost("Function.ResponseSizeTooLarge", "The reply is over 6 MB.")
            : new Result(kind, new String(body, UTF_8)));
  }

  private void next(HttpExchange exchange) throws IOException {
    started.complete(true);
    Invocation invocation;
    try {
      invocation = inbox.take();
    } catch (InterruptedException closing) {
      return;
    }
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", "application/json");
    headers.set("Lambda-Runtime-Aws-Request-Id", invocation.id);
    headers.set(
        "Lambda-Runtime-Deadline-Ms",
        Long.toString(Instant.now().plus(role.timeout()).toEpochMilli()));
    headers.set(
        "Lambda-Runtime-Invoked-Function-Arn",
        "arn:aws:lambda:%s:%s:function:%s"
            .formatted(AwsJson.REGION, AwsJson.ACCOUNT, role.handler()));
    Replies.send(exchange, 200, invocation.event);
  }

  @Override
  public void close() {
    kill();
    api.close();
  }
}
