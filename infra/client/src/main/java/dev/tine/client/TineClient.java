package dev.tine.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.client.internal.Api;
import dev.tine.client.internal.Mapping;
import dev.tine.client.internal.Signer;
import dev.tine.internal.json.Json;
import java.net.URI;
import java.util.List;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/**
 * Queries a stack and sends it events, in the role of Trident's {@code DRPCClient}.
 *
 * <pre>{@code
 * record Line(String meter, BigDecimal quantity) {}
 *
 * TineClient tine = TineClient.of(URI.create("http://127.0.0.1:8080"));
 * List<Line> invoice = tine.call("invoice", "acme 2026-03", Line.class);
 * }</pre>
 *
 * <p>Threads may share a client, and there is nothing to close. A temporary failure is tried up to
 * 12 times, with growing pauses. Any other failure, and one that lasts, is a {@link
 * TineClientException}.
 */
public final class TineClient {
  private final Api api;

  TineClient(Api api) {
    this.api = api;
  }

  /**
   * A client for the stack at a URL. If that is one of API Gateway's own, it signs each request for
   * the URL's region, with the AWS SDK's default credentials. Otherwise it does not sign.
   */
  public static TineClient of(URI url) {
    return new TineClient(new Api(url, Signer.forUrl(url).orElse(null)));
  }

  /** A client that signs each request with these credentials, whatever the URL. */
  public static TineClient of(URI url, String region, AwsCredentialsProvider credentials) {
    return new TineClient(new Api(url, new Signer(region, credentials)));
  }

  /** Calls a DRPC function, and returns its reply as JSON, such as {@code [[6]]}. */
  public String execute(String function, String args) {
    return api.drpc(function, args);
  }

  /**
   * Calls a DRPC function, and returns each tuple of its reply as a Java value.
   *
   * @param tuple a record, whose components take the tuple's fields in order, or else the type of a
   *     tuple's only field. Nothing is rounded or defaulted: a field that does not fit is an error
   */
  public <T> List<T> call(String function, String args, Class<T> tuple) {
    JsonNode reply = api.parse(execute(function, args));
    return reply.valueStream().map(fields -> Mapping.tuple(fields, tuple)).toList();
  }

  /**
   * Like {@link #call(String, String, Class)}, for a function that declares its arguments as a
   * record. The components travel as a JSON array, so they may hold any text.
   */
  public <T> List<T> call(String function, Record args, Class<T> tuple) {
    return call(function, Json.write(Json.tuple(args)), tuple);
  }

  /**
   * The keys of a state that start with some parts, in order. With no prefix it is all of the
   * state's keys.
   */
  public <V> Range<V> range(String state, Class<V> value, String... prefix) {
    return Range.of(api, state, value, List.of(prefix));
  }

  /**
   * Puts one event in the stream's buffer, from where it is counted in a batch with others. It is
   * safe once this returns, and queries show it a little later. The stream needs a buffer and
   * {@code dedupeBy}, so an event that is buffered again after a failure counts once.
   *
   * @param event a String, which is sent as it is, or an object that Jackson can write as JSON
   * @throws IllegalArgumentException if its text is blank or has a line break
   */
  public void buffer(String stream, Object event) {
    api.buffer(stream, Producer.asOneRecord(event));
  }

  /** A producer whose events count once, however often it has to repeat a request. */
  public Producer producer(String stream) {
    return new Producer(api, stream, UUID.randomUUID());
  }

  /**
   * A producer for a job that may be run again, such as the import of one file. If a producer of
   * this name has sent the same events with the same flushes in the last 15 days, they do not count
   * again. The stack refuses the first batch that differs.
   */
  public Producer producer(String stream, String job) {
    if (job.isBlank()) {
      throw new IllegalArgumentException("The name of the job is blank.");
    }
    return new Producer(api, stream, UUID.nameUUIDFromBytes(job.getBytes(UTF_8)));
  }
}
