package dev.tine.local.internal.sources;

import dev.tine.definition.internal.Variables;
import dev.tine.emulators.internal.AwsJson;
import dev.tine.local.internal.runtime.Invoker;
import dev.tine.local.internal.runtime.Workers;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The Kinesis stream and the two queues of each of a topology's streams, and their pollers. */
public final class Sources implements AutoCloseable {
  /** Short, because it is how long a message that was in flight stays hidden after a restart. */
  private static final Duration VISIBILITY = Duration.ofSeconds(30);

  private final List<String> streams;
  private final AwsJson kinesis;
  private final AwsJson sqs;
  private final Checkpoints checkpoints;
  private final Invoker ingest;
  private final Consumer<String> notices;
  private final Deliveries deliveries;
  private final Workers workers = new Workers();

  public Sources(
      List<String> streams,
      URI kinesis,
      URI sqs,
      Checkpoints checkpoints,
      Invoker ingest,
      Consumer<String> notices) {
    this.checkpoints = checkpoints;
    this.streams = streams;
    this.kinesis = new AwsJson(AwsJson.Service.KINESIS, kinesis);
    this.sqs = new AwsJson(AwsJson.Service.SQS, sqs);
    this.ingest = ingest;
    this.notices = notices;
    this.deliveries = new Deliveries(notices);
  }

  /** The value of {@link Variables#SOURCES} for these streams. */
  public static String bindings(List<String> streams) {
    return streams.stream()
        .flatMap(s -> Via.POLLED.stream().map(via -> new Source(s, via).arn() + "=" + s))
        .collect(Collectors.joining(","));
  }

  /**
   * The variables that have these streams buffer requests in Kinesis or in their standard queue.
   */
  public Map<String, String> buffers(List<String> buffered, Via via) {
    if (buffered.isEmpty()) {
      return Map.of();
    }
    return Map.of(
        Variables.BUFFERS,
        buffered.stream().map(s -> s + "=" + buffer(s, via)).collect(Collectors.joining(",")));
  }

  /** The variables that tell ingest its sources, and where they are. */
  public Map<String, String> environment() {
    return Map.of(
        Variables.SOURCES,
        bindings(streams),
        Variables.KINESIS_ENDPOINT,
        kinesis.endpoint().toString(),
        Variables.SQS_ENDPOINT,
        sqs.endpoint().toString());
  }

  private String buffer(String stream, Via via) {
    return via == Via.KINESIS
        ? new Source(stream, via).arn()
        : sqs.endpoint().resolve("/" + AwsJson.ACCOUNT + "/" + stream).toString();
  }

  /** Creates the streams and queues that do not exist yet. */
  public void create(int shards) throws IOException {
    for (String stream : streams) {
      kinesis.create("CreateStream", Map.of("StreamName", stream, "ShardCount", shards));
      awaitActive(stream);
      String visibility = Long.toString(VISIBILITY.toSeconds());
      createQueue(new Source(stream, Via.SQS), Map.of("VisibilityTimeout", visibility));
      createQueue(
          new Source(stream, Via.SQS_FIFO),
          Map.of("VisibilityTimeout", visibility, "FifoQueue", "true"));
    }
  }

  private void createQueue(Source queue, Map<String, String> attributes) throws IOException {
    sqs.call("CreateQueue", Map.of("QueueName", queue.name(), "Attributes", attributes));
  }

  private void awaitActive(String stream) throws IOException {
    kinesis.awaitActive(
        "DescribeStream", Map.of("StreamName", stream), "/StreamDescription/StreamStatus");
  }

  /** Starts to deliver from every source, with this many pollers on each queue. */
  public void poll(int queueConcurrency) throws IOException {
    for (String stream : streams) {
      workers.repeat(stream, new StreamPoller(kinesis, stream, this::pollShard)::step, notices);
      for (Via via : List.of(Via.SQS, Via.SQS_FIFO)) {
        Source queue = new Source(stream, via);
        QueuePoller poller = new QueuePoller(sqs, queue, ingest, deliveries);
        for (int i = 0; i < queueConcurrency; i++) {
          workers.repeat(queue.name(), poller::step, notices);
        }
      }
    }
  }

  private ShardPoller pollShard(Shard shard) {
    ShardPoller poller = new ShardPoller(kinesis, shard, ingest, deliveries, checkpoints);
    workers.repeat(shard.stream() + "/" + shard.id(), poller::step, notices);
    return poller;
  }

  /** A poller for the stream's first shard, which delivers only when it is called. */
  public ShardPoller manualPoller(String stream) throws IOException {
    return new ShardPoller(
        kinesis, Shard.list(kinesis, stream).get(0), ingest, deliveries, checkpoints);
  }

  /** Splits the stream's first open shard in half. */
  public void splitShard(String stream) throws IOException {
    Shard shard =
        Shard.list(kinesis, stream).stream().filter(s -> !s.closed()).findFirst().orElseThrow();
    kinesis.call(
        "SplitShard",
        Map.of(
            "StreamName", stream,
            "ShardToSplit", shard.id(),
            "NewStartingHashKey", shard.middle().toString()));
    awaitActive(stream);
  }

  public URI endpoint(Via via) {
    return (via == Via.KINESIS ? kinesis : sqs).endpoint();
  }

  /** A producer for one send, whose progress {@link #deliveries} reports. */
  public Producer producer(String stream, Via via, UUID send) {
    return new Producer(new Source(stream, via), endpoint(via), send);
  }

  public Deliveries deliveries() {
    return deliveries;
  }

  /** Lets no further batch begin. */
  public void stop() {
    workers.stop();
  }

  @Override
  public void close() {
    workers.close();
  }
}
