package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.client.TineClientException;
import dev.tine.client.internal.Api;
import dev.tine.internal.TineException;
import dev.tine.internal.codec.Framing;
import dev.tine.internal.describe.TopologyDescription;
import dev.tine.internal.describe.TopologyDescription.Input;
import dev.tine.internal.ingest.Identity;
import dev.tine.local.internal.client.CommandFailure;
import dev.tine.local.internal.client.Progress;
import dev.tine.local.internal.front.LocalApi;
import dev.tine.local.internal.http.Wire;
import dev.tine.local.internal.sources.Source;
import dev.tine.local.internal.sources.Via;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Sends files to one stream by one route. */
public final class Sender {
  private static final int UNPROCESSABLE = 422;
  private static final String KEY_REUSED = Identity.Request.KEY_REUSED;

  private final String destination;
  private final Optional<Input> input;
  private final Via via;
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
    Optional<LocalApi.Description> local = api.isLocal() ? describeStack(api) : Optional.empty();
    String stack = local.map(LocalApi.Description::id).orElse(api.url().toString());
    this.input = describeStream(api, stream);
    this.via = via;
    this.out = out;
    this.err = err;
    this.destination = String.join("\n", stack, stream, via.toString());
    this.transport =
        via == Via.HTTP
            ? new HttpTransport(api, stream, err::println)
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
  private static Optional<LocalApi.Description> describeStack(Api api) {
    try {
      return Optional.of(
          Wire.JSON.convertValue(api.get(LocalApi.STACK), LocalApi.Description.class));
    } catch (TineClientException e) {
      if (e.status() == 0) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** What the stream takes. It is empty if the caller may send, but may not read the topology. */
  private static Optional<Input> describeStream(Api api, String stream) {
    TopologyDescription topology;
    try {
      topology = Wire.JSON.convertValue(api.get("/topology"), TopologyDescription.class);
    } catch (TineClientException e) {
      if (e.status() == 0) {
        throw e;
      }
      return Optional.empty();
    }
    if (!topology.streams().contains(stream)) {
      throw TineException.notFound("stream", stream, topology.streams());
    }
    return topology.inputs().stream().filter(input -> input.stream().equals(stream)).findFirst();
  }

  /** Sends the file, or the rest of it if the last send of it in {@code sendIds} was cut short. */
  public void send(InputStream in, ReadOptions options, Path sendIds) throws IOException {
    try (Upload upload = read(in, options);
        SendId sendId =
            SendId.take(sendIds, identity(upload), upload.reading(), transport.memory())) {
      if (sendId.isResumed()) {
        err.println(
            "Resuming an unfinished send of these lines. None will count twice, unless a state is non-transactional.");
      }
      if (via == Via.HTTP || sendId.reading().equals(upload.reading())) {
        deliver(upload, sendId.id(), sendId.isResumed());
      } else if (sendId.reading().isEmpty()) {
        // A source knows a record by its number alone, so the file must be cut as it was before.
        deliverLines(upload, sendId.id());
      } else {
        throw new CommandFailure(
            "An unfinished send read this file in another way. Give the options that it had, or delete %s to send all of it again."
                .formatted(sendId.path()));
      }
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
  public void sendOnce(InputStream in, ReadOptions options, String key) throws IOException {
    try (Upload upload = read(in, options)) {
      deliver(upload, UUID.nameUUIDFromBytes(key.getBytes(UTF_8)), true);
    } catch (TineClientException e) {
      if (e.status() != UNPROCESSABLE) {
        throw e;
      }
      throw new CommandFailure(
          e.getMessage()
              + "\nA new --key counts every line anew: give it only lines that were never sent.");
    }
  }

  private Upload read(InputStream in, ReadOptions options) throws IOException {
    Formats formats = new Formats(input.orElse(new Input("", Framing.LINES, List.of())), options);
    if (input.isEmpty() && options.kind().isEmpty() && formats.areLines()) {
      err.println(
          "The stack does not say what this stream takes, so each line is sent as a record. Give --format to choose.");
    }
    return Upload.read(in, formats, via, err::println);
  }

  private UUID identity(Upload upload) {
    return UUID.nameUUIDFromBytes((destination + "\n" + upload.lines()).getBytes(UTF_8));
  }

  /**
   * A send that began with each line as a record, as an earlier release sent every file, can go on
   * with other records only if its requests so far would have been the same. If not, the stack
   * refuses the first that differs, for its key, before anything new is applied. The send is then
   * finished as it began.
   */
  private void deliver(Upload upload, UUID id, boolean again) throws IOException {
    try {
      deliver(upload.records(), upload.reading().isEmpty() ? "line" : "record", id, again);
    } catch (TineClientException e) {
      boolean keyReused =
          e.status() == UNPROCESSABLE && String.valueOf(e.getMessage()).startsWith(KEY_REUSED);
      if (!keyReused || upload.reading().isEmpty()) {
        throw e;
      }
      try {
        deliverLines(upload, id);
      } catch (CommandFailure notLines) {
        throw e;
      } catch (TineClientException asLines) {
        boolean beganAsLines =
            asLines.status() != 0 && !String.valueOf(asLines.getMessage()).startsWith(KEY_REUSED);
        throw beganAsLines ? asLines : e;
      }
    }
  }

  private void deliverLines(Upload upload, UUID id) throws IOException {
    try (RecordFile lines = RecordFile.of(upload.text(), new Format.Lines(), via)) {
      deliver(lines, "line", id, true);
      err.println(
          "This send began with each line as a record, so it was finished that way. See `tine dead-letters` for any that could not be read.");
    }
  }

  private void deliver(RecordFile file, String unit, UUID id, boolean again) {
    String remark;
    try (Progress progress = new Progress(err, unit + "s committed")) {
      remark = transport.deliver(file, id, again, progress);
    } catch (IOException | CommandFailure | TineClientException e) {
      int status = e instanceof TineClientException failure ? failure.status() : 0;
      String advice =
          status == UNPROCESSABLE
              ? "Once the stack takes these lines, the same command resumes without doubling any. A changed file is a new send, so leave out of it the lines that are counted."
              : "The same command, with the same lines, resumes without doubling any.";
      throw new TineClientException(status, e.getMessage() + "\n" + advice, e);
    }
    out.println(
        "Committed %d %s%s.%s".formatted(file.size(), unit, file.size() == 1 ? "" : "s", remark));
  }
}
