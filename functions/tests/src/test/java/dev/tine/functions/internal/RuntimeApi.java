package dev.tine.functions.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tine.definition.internal.Variables;
import dev.tine.emulators.internal.Emulator;
import dev.tine.emulators.internal.Tables;
import io.quarkus.amazon.lambda.runtime.AmazonLambdaApi;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Hands events to Quarkus's poll loop, the one that a native function runs, and gives the function
 * its tables. The argument {@code handler} picks the function.
 */
public final class RuntimeApi implements QuarkusTestResourceLifecycleManager {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
  private final BlockingQueue<Result> results = new LinkedBlockingQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private String handler;
  private Emulator dynamoDb;
  private HttpServer server;
  private Path bucket;

  private record Result(boolean error, JsonNode json) {}

  /** The response to an event that must succeed. */
  JsonNode invoke(Object event) {
    Result result = await(event);
    assertThat(result.error()).as("%s", result.json()).isFalse();
    return result.json();
  }

  /** The message of the function error that an event must cause. */
  String error(Object event) {
    Result result = await(event);
    assertThat(result.error()).as("%s", result.json()).isTrue();
    return result.json().get("errorMessage").asText();
  }

  private Result await(Object event) {
    events.add(event.toString());
    try {
      return requireNonNull(results.poll(TIMEOUT.toSeconds(), TimeUnit.SECONDS), "No answer.");
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public void init(Map<String, String> arguments) {
    handler = arguments.get("handler");
  }

  @Override
  public Map<String, String> start() {
    try {
      bucket = Files.createTempDirectory(Path.of("target"), "bucket");
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/2018-06-01/runtime/invocation/next", this::next);
    server.createContext("/2018-06-01/runtime/invocation/request/", this::result);
    server.setExecutor(threads);
    server.start();
    dynamoDb = Emulator.dynamoDb();
    Tables tables = Tables.create(dynamoDb.endpoint(), "shop");
    return Map.of(
        AmazonLambdaApi.QUARKUS_INTERNAL_AWS_LAMBDA_TEST_API,
        "127.0.0.1:" + server.getAddress().getPort(),
        "quarkus.lambda.handler",
        handler,
        "quarkus.dynamodb.endpoint-override",
        dynamoDb.endpoint().toString(),
        Variables.STATE_TABLE,
        tables.state(),
        Variables.RECEIPTS_TABLE,
        tables.receipts(),
        Variables.BUCKET,
        bucket.toUri().toString(),
        Variables.SOURCES,
        Shop.SOURCES);
  }

  private void next(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] event = events.take().getBytes(UTF_8);
      long deadline = System.currentTimeMillis() + TIMEOUT.toMillis();
      exchange.getResponseHeaders().set("Lambda-Runtime-Aws-Request-Id", "request");
      exchange.getResponseHeaders().set("Lambda-Runtime-Deadline-Ms", Long.toString(deadline));
      exchange.sendResponseHeaders(200, event.length);
      exchange.getResponseBody().write(event);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }

  private void result(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode json = Events.JSON.readTree(exchange.getRequestBody());
      exchange.sendResponseHeaders(202, -1);
      results.add(new Result(exchange.getRequestURI().getPath().endsWith("/error"), json));
    }
  }

  @Override
  public void inject(TestInjector injector) {
    injector.injectIntoFields(this, new TestInjector.MatchesType(RuntimeApi.class));
  }

  @Override
  public void stop() {
    server.stop(0);
    threads.shutdownNow();
    dynamoDb.close();
  }
}
