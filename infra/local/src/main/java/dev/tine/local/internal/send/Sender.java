package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.TineException;
import dev.tine.internal.describe.TopologyDescription;
import dev.tine.local.internal.client.Api;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.client.Progress;
import dev.tine.local.internal.front.LocalApi;
import dev.tine.local.internal.http.Wire;
import dev.tine.local.internal.sources.Source;
import dev.tine.local.internal.sources.Via;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Sends files to one stream by one route. */
public final class Sender {
  private static final int UNPROCESSABLE = 422;

  private final String destination;
  private final Transport transport;
  private final PrintWriter out;
  private final PrintWriter err;

  /** Checks that the stack has this stream and takes this route. */
  public Sender(Api api, String stream, Via via, PrintWriter out, PrintWriter err) {
    if (via != Via.HTTP && !api.isLocal()) {
      throw new CommandFailure(
          "--via %s is for the local stack. Send to a deployment by http, where a retry cannot double a line."
              .formatted(via));
    }
    Optional<LocalApi.Description> local = api.isLocal() ? describe(api, stream) : Optional.empty();
    String stack = local.map(LocalApi.Description::id).orElse(api.url().toString());
    this.out = out;
    this.err = err;
    this.destination = String.join("\n", stack, stream, via.toString());
    this.transport =
        via == Via.HTTP
            ? new HttpTransport(api, stream)
            : new SourceTransport(
                api,
                new Source(stream, via),
                local.orElseThrow(
                    () -> new CommandFailure("--via " + via + " needs a stack from `tine up`.")));
  }

  /**
   * Describes the local stack. It is empty if the URL is something else on this machine, such as a
   * deployment in LocalStack.
   */
  private static Optional<LocalApi.Description> describe(Api api, String stream) {
    LocalApi.Description stack;
    try {
      stack = Wire.JSON.convertValue(api.get(LocalApi.STACK), LocalApi.Description.class);
    } catch (CommandFailure e) {
      if (e.status() == 0) {
        throw e;
      }
      return Optional.empty();
    }
    List<String> streams =
        Wire.JSON.convertValue(api.get("/topology"), TopologyDescription.class).streams();
    if (!streams.contains(stream)) {
      throw TineException.notFound("stream", stream, streams);
    }
    return Optional.of(stack);
  }

  /** Sends the file, or the rest of it if the last send of it in {@code sendIds} was cut short. */
  public void send(RecordFile file, Path sendIds) throws IOException {
    try (SendId sendId = SendId.take(sendIds, identity(file), transport.memory())) {
      if (sendId.isResumed()) {
        err.println(
            "Resuming an unfinished send of these lines. None will count twice, unless a state is non-transactional.");
      }
      deliver(file, sendId.id(), sendId.isResumed());
      // If the report cannot be written the command fails, and a script may well run it again.
      if (!out.checkError()) {
        sendId.finish();
      }
    }
  }

  /**
   * Sends the file by HTTP, unless it has been sent under this key, from this machine or another.
   * The id comes from the key alone, so the stack refuses the first request whose lines differ from
   * those sent before, and no line of a file that has grown counts twice.
   */
  public void sendOnce(RecordFile file, String key) {
    try {
      deliver(file, UUID.nameUUIDFromBytes(key.getBytes(UTF_8)), true);
    } catch (CommandFailure e) {
      if (e.status() != UNPROCESSABLE) {
        throw e;
      }
      throw new CommandFailure(
          e.getMessage()
              + "\nA new --key counts every line anew: give it only lines that were never sent.");
    }
  }

  private UUID identity(RecordFile file) {
    return UUID.nameUUIDFromBytes((destination + "\n" + file.fingerprint()).getBytes(UTF_8));
  }

  private void deliver(RecordFile file, UUID id, boolean again) {
    String remark;
    try (Progress progress = new Progress(err, "lines committed")) {
      remark = transport.deliver(file, id, again, progress);
    } catch (IOException | CommandFailure e) {
      throw new CommandFailure(
          e instanceof CommandFailure failure ? failure.status() : 0,
          e.getMessage()
              + "\nThe same command, with the same lines, resumes without doubling any.");
    }
    out.println(
        "Committed %d %s.%s".formatted(file.size(), file.size() == 1 ? "line" : "lines", remark));
  }
}
