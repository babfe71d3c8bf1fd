package dev.tine.local.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.client.TineClientException;
import dev.tine.client.internal.Api;
import dev.tine.internal.TineException;
import dev.tine.internal.codec.Framing;
import dev.tine.internal.describe.TopologyDescription;
import dev.tine.internal.describe.TopologyDescription.Input;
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
import java.util.concurrent.atomic.LongAdder;

/** Sends files to one stream by one route. */
public final class Sender {
  private static final int UNPROCESSABLE = 422;
  private static final String CHANGED =
      "Once the stack takes these lines, the same command resumes without doubling any. A changed file is a new send: leave out of it the lines that are counted, and either replay the dead letters or discard them and send their lines again.";

  private final String destination;
  private final Optional<Input> input;
  private final boolean hasEventIds;
  private final Path sends;
  private final Via via;
  private final Transport transport;
  private final PrintWriter out;
  private final PrintWriter err;

  /**
   * Checks that the stack has this stream and takes this route.
   *
   * @param sends where this machine keeps what it knows of its sends
   */
  public Sender(Api api, String stream, Via via, Path sends, PrintWriter out, PrintWriter err) {
    if (via != Via.HTTP && !api.isLocal()) {
      throw new CommandFailure(
          "--via %s is for the local stack. Send to a deployment by http, where a retry cannot double a line."
              .formatted(via));
    }
    Optional<LocalApi.Description> local = api.isLocal() ? describeStack(api) : Optional.empty();
    String stack = local.map(LocalApi.Description::id).orElse(api.url().toString());
    Optional<TopologyDescription> topology = describeTopology(api, stream);
    this.input =
        topology.flatMap(
            t -> t.inputs().stream().filter(i -> i.stream().equals(stream)).findFirst());
    this.hasEventIds = topology.filter(t -> t.eventIds().contains(stream)).isPresent();
    this.sends = sends;
    this.via = via;
    this.out = out;
    this.err = err;
    this.destination = stack + "\n" + stream;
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

  /** It is empty if the caller may send, but may not read the topology. */
  private static Optional<TopologyDescription> describeTopology(Api api, String stream) {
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
    return Optional.of(topology);
  }

  /**
   * Sends the file, or the rest of it if the last send of it was cut short.
   *
   * @param again whether to send it even if that counts it a second time
   * @return the number of dead letters that the send has made
   */
  public long send(InputStream in, ReadOptions options, boolean again) throws IOException {
    try (Upload upload = read(in, options)) {
      Optional<FinishedSends> guard = guard(upload, options);
      SendId.Check isNew =
          () -> {
            if (guard.isPresent() && !again) {
              guard.get().requireNew(upload, Optional.empty());
            }
          };
      try (SendId sendId =
          SendId.take(sends, identity(upload), upload.reading(), transport.memory(), isNew)) {
        long deadLetters = deliver(upload, sendId);
        if (guard.isPresent()) {
          guard.get().add(upload, Optional.empty());
        }
        // If the report cannot be written the command fails, and a script may well run it again.
        if (!out.checkError()) {
          sendId.finish();
        }
        return deadLetters;
      }
    }
  }

  /**
   * Sends the file by HTTP, unless it has been sent under this key, from this machine or another.
   * The id comes from the key alone, so the stack refuses the first request whose lines differ from
   * those sent before, and no line of a file that has grown counts twice.
   *
   * @return the number of dead letters that this run has made
   */
  public long sendOnce(InputStream in, ReadOptions options, String key, boolean again)
      throws IOException {
    try (Upload upload = read(in, options)) {
      Optional<FinishedSends> guard = guard(upload, options);
      if (guard.isPresent() && !again) {
        guard.get().requireNew(upload, Optional.of(key));
      }
      LongAdder deadLetters = new LongAdder();
      deliver(
          upload,
          new Transport.Attempt(
              UUID.nameUUIDFromBytes(key.getBytes(UTF_8)), true, deadLetters::add),
          CHANGED
              + " A new --key counts every line anew: give it only lines that were never sent.");
      if (guard.isPresent()) {
        guard.get().add(upload, Optional.of(key));
      }
      return deadLetters.sum();
    }
  }

  private Upload read(InputStream in, ReadOptions options) throws IOException {
    Formats formats = new Formats(input.orElse(new Input("", Framing.LINES, List.of())), options);
    if (input.isEmpty() && options.kind().isEmpty() && formats.areLines()) {
      err.println(
          "The stack does not say what this stream takes, so each line is sent as a record. Give --format to choose.");
    }
    Upload upload =
        Upload.read(in, formats, via, note -> err.println(note.replaceAll("\\p{Cc}", " ")));
    try {
      if (hasEventIds && !options.values().repeats()) {
        SharedIds.refuse(upload.records(), formats.stream().fields(), options.values().templates());
      }
      return upload;
    } catch (IOException | RuntimeException e) {
      upload.close();
      throw e;
    }
  }

  /** There is none where a second send is harmless, or is what a pipe is for. */
  private Optional<FinishedSends> guard(Upload upload, ReadOptions options) {
    return hasEventIds || options.isStandardInput() || upload.records().size() == 0
        ? Optional.empty()
        : Optional.of(
            new FinishedSends(sends.resolve("finished"), destination, transport.memory()));
  }

  private UUID identity(Upload upload) {
    return UUID.nameUUIDFromBytes(
        String.join("\n", destination, via.toString(), upload.lines()).getBytes(UTF_8));
  }

  private long deliver(Upload upload, SendId sendId) throws IOException {
    boolean readAlike = sendId.reading().equals(upload.reading());
    String readOtherwise =
        "An unfinished send read this file in another way. Give the options that it had, or delete %s to send all of it again."
            .formatted(sendId.path());
    // A source knows a record by its number alone. By HTTP, the stack refuses a changed request.
    if (!readAlike && via != Via.HTTP) {
      throw new CommandFailure(readOtherwise);
    }
    if (sendId.isResumed()) {
      err.println(
          "Resuming an unfinished send of these lines. None will count twice, unless a state is non-transactional.");
    }
    if (sendId.deadLetters() > 0) {
      err.println(
          "Dead letters from its earlier runs: %d; see `tine dead-letters`."
              .formatted(sendId.deadLetters()));
    }
    deliver(
        upload,
        new Transport.Attempt(sendId.id(), sendId.isResumed(), sendId::addDeadLetters),
        readAlike ? CHANGED : readOtherwise);
    return sendId.deadLetters();
  }

  /**
   * @param ifRefused the advice for when the stack will not take a request as it is
   */
  private void deliver(Upload upload, Transport.Attempt attempt, String ifRefused) {
    RecordFile file = upload.records();
    String unit = upload.reading().isEmpty() ? "line" : "record";
    String remark;
    try (Progress progress = new Progress(err, unit + "s committed")) {
      remark = transport.deliver(file, attempt, progress);
    } catch (IOException | CommandFailure | TineClientException e) {
      int status = e instanceof TineClientException failure ? failure.status() : 0;
      String advice =
          status == UNPROCESSABLE
              ? ifRefused
              : "The same command, with the same lines, resumes without doubling any.";
      throw new TineClientException(status, e.getMessage() + "\n" + advice, e);
    }
    out.println(
        "Committed %d %s%s.%s".formatted(file.size(), unit, file.size() == 1 ? "" : "s", remark));
  }
}
