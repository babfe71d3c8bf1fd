package dev.tine.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.local.internal.cli.Main;
import dev.tine.local.internal.http.Wire;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** A {@code ./tine up}, and the ways to talk to it. */
final class RunningStack implements AutoCloseable {
  private static final Path LAUNCHER = Tine.CHECKOUT.resolve("tine");
  private static final String READY = "ready ";
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final ProcessBuilder command;
  private Tine up;
  private URI url;

  /** Runs an example, with more options of {@code tine up}, and functions that start fast. */
  RunningStack(String example, String... options) throws IOException {
    this(Tine.startingFast(up(LAUNCHER, folderOf(example), options)));
  }

  /**
   * Runs a project, or a file of meters, or the {@code meters.yaml} in a directory. Its functions
   * load their classes as in Lambda.
   */
  RunningStack(Path app, String... options) throws IOException {
    this(LAUNCHER, app, options);
  }

  RunningStack(Path launcher, Path app, String... options) throws IOException {
    this(up(launcher, app, options));
  }

  private RunningStack(ProcessBuilder command) throws IOException {
    this.command = command;
    start();
  }

  private static Path folderOf(String example) {
    return Tine.CHECKOUT.resolve("examples").resolve(example);
  }

  private static ProcessBuilder up(Path launcher, Path app, String... options) {
    Path meters = Files.isDirectory(app) ? app.resolve("meters.yaml") : app;
    List<String> what =
        Files.exists(meters)
            ? List.of("--meters", meters.toString())
            : List.of("--app", app.toString());
    ProcessBuilder command = Tine.packaged(Tine.command(launcher, "up", "--port", "0"));
    command.command().addAll(what);
    command.command().addAll(List.of(options));
    return command;
  }

  /**
   * On the LocalStack that the property {@code tine.endpoint} names, or else on {@code data}. Three
   * copies of ingest run from the start, so that even a short race is one between processes.
   */
  static RunningStack of(String example, Path data) throws IOException {
    String endpoint = System.getProperty("tine.endpoint", "");
    return endpoint.isEmpty()
        ? new RunningStack(folderOf(example), "--copies=3", "--data", data.toString())
        : new RunningStack(folderOf(example), "--copies=3", "--endpoint", endpoint);
  }

  /** Starts it, or starts it again on the same data after it was stopped or killed. */
  void start() throws IOException {
    up = Tine.start(command);
    String line = up.firstLine();
    assertThat(line)
        .withFailMessage(() -> "The stack did not start: " + up.stop())
        .matches(READY + "http://127\\.0\\.0\\.1:\\d+");
    url = URI.create(line.substring(READY.length()));
  }

  /** Stops it, and starts it again on the same data with more options. */
  void restartWith(String... options) throws IOException {
    close();
    command.command().addAll(List.of(options));
    start();
  }

  URI url() {
    return url;
  }

  Tine process() {
    return up;
  }

  /** A command with this stack as its default. */
  ProcessBuilder command(String... args) {
    ProcessBuilder tine = Tine.command(args);
    tine.environment().put("TINE_URL", url.toString());
    return tine;
  }

  /**
   * Runs a command in this JVM, which spares the start of one. To test the launcher, or a command's
   * standard input or raw output, run {@link #command} instead.
   */
  Tine.Exit tine(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] line =
        Stream.concat(Stream.of(args), Stream.of("--url", url.toString())).toArray(String[]::new);
    int status = Main.run(Optional.empty(), new PrintWriter(out), new PrintWriter(err), line);
    return new Tine.Exit(status, out.toString(), err.toString());
  }

  /**
   * Has {@code tine send} send lines, even if they were sent before, and returns what it printed.
   */
  String send(String stream, String via, List<String> lines) throws IOException {
    Path file =
        Files.writeString(Files.createTempFile("tine-lines-", ""), String.join("\n", lines));
    try {
      return tine("send", stream, file.toString(), "--via", via, "--again").success();
    } finally {
      Files.delete(file);
    }
  }

  HttpResponse<String> get(String target) {
    return call(HttpRequest.newBuilder(URI.create(url + target)));
  }

  /** Posts a body. The headers are names and values in turn. */
  HttpResponse<String> post(String target, byte[] body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + target)).POST(BodyPublishers.ofByteArray(body));
    return call(headers.length == 0 ? request : request.headers(headers));
  }

  HttpResponse<String> post(String target, String body, String... headers) {
    return post(target, body.getBytes(UTF_8), headers);
  }

  /** Posts as a client should: again after a 503, which a busy machine may give, with one key. */
  HttpResponse<String> postUntilAnswered(String target, String body, String... headers) {
    List<String> keyed = new ArrayList<>(List.of(headers));
    keyed.addAll(List.of("Idempotency-Key", UUID.randomUUID().toString()));
    HttpResponse<String> reply;
    int tries = 0;
    do {
      reply = post(target, body, keyed.toArray(String[]::new));
    } while (reply.statusCode() == 503 && ++tries < 4);
    return reply;
  }

  private static HttpResponse<String> call(HttpRequest.Builder request) {
    return Tine.await(HTTP.sendAsync(request.build(), BodyHandlers.ofString(UTF_8)));
  }

  /** The body of a reply that must be a success. */
  static JsonNode json(HttpResponse<String> reply) {
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return json(reply.body());
  }

  static JsonNode json(String text) {
    try {
      return Wire.JSON.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    Tine.Exit exit = up.stop();
    assertThat(exit.err())
        .contains(Tine.isNative() ? " natively" : " on the JVM")
        .doesNotContain("\tat ", "While stopping");
  }
}
