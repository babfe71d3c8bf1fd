package dev.tine.local.internal.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.definition.internal.Polling;
import dev.tine.definition.internal.Role;
import dev.tine.definition.internal.StoreBindings;
import dev.tine.definition.internal.Takeover;
import dev.tine.definition.internal.Variables;
import dev.tine.emulators.internal.Directories;
import dev.tine.emulators.internal.Emulator;
import dev.tine.emulators.internal.SetupException;
import dev.tine.emulators.internal.Tables;
import dev.tine.internal.http.Endpoint;
import dev.tine.local.internal.front.Front;
import dev.tine.local.internal.front.Gateway;
import dev.tine.local.internal.front.InvokeApi;
import dev.tine.local.internal.front.LocalApi;
import dev.tine.local.internal.http.LoopbackServer;
import dev.tine.local.internal.runtime.App;
import dev.tine.local.internal.runtime.ClassArchive;
import dev.tine.local.internal.runtime.FunctionPackage;
import dev.tine.local.internal.runtime.FunctionPool;
import dev.tine.local.internal.runtime.Result;
import dev.tine.local.internal.sources.Checkpoints;
import dev.tine.local.internal.sources.QueueServer;
import dev.tine.local.internal.sources.SourceTables;
import dev.tine.local.internal.sources.Sources;
import dev.tine.local.internal.sources.Via;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.BindException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A running deployment of one app on this machine. Nothing of it outlives this process. */
public final class Stack implements AutoCloseable {
  /**
   * The size and place of a stack.
   *
   * @param port of the HTTP front; 0 picks a free one
   * @param shards of each Kinesis stream that is created
   * @param ingestCopies the most that run at once. One starts with the stack, as does one for
   *     queries
   * @param stores the states that are bound to a store
   * @param buffer where the buffered requests of streams with event ids wait: Kinesis or SQS
   * @param tables the emulator whose tables feed the streams of their names, if there is one
   * @param sinks the sinks that are bound to another kind than S3
   */
  public record Options(
      Backend backend,
      int port,
      int shards,
      int ingestCopies,
      int queryCopies,
      List<StoreChoice> stores,
      Via buffer,
      Optional<URI> tables,
      Map<String, SinkKind> sinks) {
    /** Buffers in Kinesis. */
    public Options(
        Backend backend,
        int port,
        int shards,
        int ingestCopies,
        int queryCopies,
        List<StoreChoice> stores) {
      this(
          backend,
          port,
          shards,
          ingestCopies,
          queryCopies,
          stores,
          Via.KINESIS,
          Optional.empty(),
          Map.of());
    }
  }

  private final App app;
  private final Options options;
  private final Resources resources;
  private final CompletableFuture<String> broken = new CompletableFuture<>();
  private final Front front;
  private final Path log;
  private final FunctionPool ingest;
  private final FunctionPool query;
  private final StateStores stores;
  private final Optional<LocalKafka> kafka;
  private final Consumer<String> notices;
  private final StoreProxy proxy;
  private final Sources sources;
  private final Optional<SourceTables> sourceTables;
  private final Optional<URI> outbox;
  private final Map<String, String> sinks;

  /** Starts everything but the pollers, and returns once both functions wait for events. */
  public static Stack start(App app, Options options, Consumer<String> notices) throws IOException {
    return start(app, options, Optional.empty(), notices);
  }

  /** Likewise, for a stack that may also read Kafka. */
  public static Stack start(
      App app, Options options, Optional<KafkaChoice> kafka, Consumer<String> notices)
      throws IOException {
    StateStores.check(options.stores(), app);
    LocalSinks.check(options.sinks(), app.topology());
    Resources resources = new Resources(notices);
    Runtime.getRuntime().addShutdownHook(new Thread(resources::close));
    try {
      return new Stack(app, options, kafka, resources, notices);
    } catch (IOException | RuntimeException e) {
      resources.close();
      throw e;
    }
  }

  private Stack(
      App app,
      Options options,
      Optional<KafkaChoice> kafkaChoice,
      Resources resources,
      Consumer<String> notices)
      throws IOException {
    this.app = app;
    this.options = options;
    this.resources = resources;
    this.notices = notices;
    front = new Front(resources.add(bind(options.port(), "--port")));
    Path scratch = Files.createTempDirectory("tine-");
    resources.onClose(() -> Directories.delete(scratch));
    Path kept = options.backend() instanceof Backend.Directory data ? data.path() : scratch;
    URI bucket = bucket(options.backend(), kept).toUri();
    LocalApi.Description services = startServices(options.backend(), bucket, resources, broken);
    Tables tables = Tables.create(services.dynamodb(), "tine");

    log = kept.toAbsolutePath().resolve("functions.log");
    Files.write(log, new byte[0]);
    stores = new StateStores(options.stores(), kept, resources, notices, broken::complete);
    kafka =
        kafkaChoice.isEmpty()
            ? Optional.empty()
            : Optional.of(
                LocalKafka.start(
                    kafkaChoice.get(), app.topology(), services.id(), kept, resources, notices));
    kafka
        .flatMap(LocalKafka::server)
        .ifPresent(server -> server.onCrash(() -> broken.complete("The Kafka broker died.")));
    FunctionPackage function = unpack(scratch);
    ingest = new FunctionPool(Role.INGEST, log, notices);
    query = new FunctionPool(Role.QUERY, log, notices);
    proxy = resources.add(new StoreProxy(tables.endpoint(), ingest::kill));
    ingest.beforeEachReply((copy, event) -> proxy.beforeReply(copy, Sweeper.isSweep(event)));
    List<String> streams = app.topology().streams();
    Checkpoints checkpoints = new Checkpoints(tables.endpoint(), app.topology().name());
    sources =
        resources.add(
            new Sources(streams, services.kinesis(), services.sqs(), checkpoints, ingest, notices));
    sourceTables =
        options.tables().map(url -> resources.add(new SourceTables(url, streams, ingest, notices)));
    // Pollers take no new batch once the functions are to die, but are closed only afterwards, so
    // that they can hand back the batches in flight.
    resources.onClose(ingest);
    resources.onClose(query);
    kafka.ifPresent(own -> resources.onClose(own.topics()::stop));
    resources.onClose(sources::stop);
    sourceTables.ifPresent(polled -> resources.onClose(polled::stop));
    LocalSinks destinations = new LocalSinks(app.topology(), services);
    outbox = destinations.outbox();
    sinks = destinations.targets(options.sinks());
    Sweeper sweeper = resources.add(new Sweeper(ingest, notices));

    Map<String, String> variables = new HashMap<>(tables.environment());
    variables.put(Variables.BUCKET, bucket.toString());
    variables.putAll(sources.environment());
    variables.putAll(stores.environment());
    sourceTables.ifPresent(polled -> polled.bind(variables));
    kafka.ifPresent(own -> variables.putAll(own.mount(front)));
    query.start(options.queryCopies(), function, Map.copyOf(variables));
    variables.put(Variables.DYNAMODB_ENDPOINT, proxy.url().toString());
    outbox.ifPresent(url -> variables.put(Variables.OUTBOX_QUEUE, url.toString()));
    if (!sinks.isEmpty()) {
      variables.put(Variables.SINKS, StoreBindings.write(sinks));
    }
    variables.putAll(sources.buffers(app.topology().eventIds(), options.buffer()));
    ingest.start(options.ingestCopies(), function, variables);
    sources.create(options.shards());
    ingest.awaitStart();
    query.awaitStart();

    LocalApi.mount(front, services, sources.deliveries());
    for (Role role : Role.values()) {
      front.mount("POST", InvokeApi.path(role), new InvokeApi(pool(role)));
    }
    front.open(gateway());
    if (!(options.backend() instanceof Backend.Memory)) {
      sweeper.awaitUpgrade(() -> StatusProbe.of(front.url()), Duration.ofSeconds(1));
    }
    requireAccepted();
    if (app.topology().sweeps()) {
      sweeper.start();
    }
  }

  private FunctionPackage unpack(Path scratch) throws IOException {
    FunctionPackage function = FunctionPackage.unpack(app, scratch);
    String archives = System.getenv(ClassArchive.VARIABLE);
    return archives == null || !function.usesLambdasJavaRuntime()
        ? function
        : resources.add(ClassArchive.of(app, function, Path.of(archives), scratch)).function();
  }

  /** Makes the check that CloudFormation would, before any source or timer reaches the app. */
  private void requireAccepted() throws IOException {
    // Tables that are new hold nothing to refuse, but a bound store may be out of reach.
    if (options.backend() instanceof Backend.Memory && options.stores().isEmpty()) {
      return;
    }
    try {
      Result result = query.invoke(Takeover.EVENT.getBytes(UTF_8));
      if (result.kind() != Result.Kind.REPLIED) {
        throw new SetupException(result.errorMessage());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while the deploy was checked.");
    }
  }

  /** The folder that stands in for the bucket. It must last as long as the tables do. */
  private static Path bucket(Backend backend, Path kept) {
    Path folder =
        backend instanceof Backend.Endpoint endpoint ? endpoint.bucket() : kept.resolve("bucket");
    return folder.toAbsolutePath().normalize();
  }

  private static LoopbackServer bind(int port, String option) throws IOException {
    try {
      return new LoopbackServer(port);
    } catch (BindException e) {
      throw new SetupException(
          "Port %d is taken or not allowed. Stop what uses it, or pick another with %s."
              .formatted(port, option),
          e);
    }
  }

  private static LocalApi.Description startServices(
      Backend backend, URI bucket, Resources resources, CompletableFuture<String> broken)
      throws IOException {
    if (backend instanceof Backend.Endpoint endpoint) {
      URI url = endpoint.url();
      return new LocalApi.Description(url.toString(), UUID.randomUUID(), url, url, url, bucket);
    }
    String id = UUID.randomUUID().toString();
    Function<String, @Nullable Path> place = name -> null;
    if (backend instanceof Backend.Directory data) {
      id = data.claim(resources);
      place = data.path()::resolve;
    }
    Emulator dynamoDb = resources.add(Emulator.dynamoDb(place.apply("dynamodb")));
    Emulator kinesis = resources.add(Emulator.kinesis(place.apply("kinesis")));
    QueueServer sqs = resources.add(new QueueServer(place.apply("sqs")));
    dynamoDb.onCrash(() -> broken.complete("The DynamoDB emulator died."));
    kinesis.onCrash(() -> broken.complete("The Kinesis emulator died."));
    return new LocalApi.Description(
        id, UUID.randomUUID(), dynamoDb.endpoint(), kinesis.endpoint(), sqs.endpoint(), bucket);
  }

  private Gateway gateway() {
    return new Gateway(this::pool, Endpoint.added(app.topology()));
  }

  /** Serves callers with bearer keys on a port of their own, and returns its URL. */
  public URI openToKeys(int port) throws IOException {
    Front keyed = new Front(resources.add(bind(port, "--keys")));
    keyed.open(gateway().forKeys());
    return keyed.url();
  }

  private FunctionPool pool(Role role) {
    return role == Role.INGEST ? ingest : query;
  }

  /** Starts all copies of ingest ahead of need, so that the very first batches can race. */
  public void startEveryCopy() throws IOException {
    ingest.growTo(options.ingestCopies());
    ingest.awaitStart();
  }

  /** Starts to deliver from every stream and queue. */
  public void poll() throws IOException {
    sourceTables.ifPresent(SourceTables::poll);
    sources.poll(
        Math.min(Polling.queueConcurrency(app.topology().parallelism()), options.ingestCopies()));
    int members = Math.min(2, options.ingestCopies());
    kafka.ifPresent(own -> own.topics().poll(members, ingest, sources.deliveries(), notices));
  }

  public Optional<LocalKafka> kafka() {
    return kafka;
  }

  public Front front() {
    return front;
  }

  public Sources sources() {
    return sources;
  }

  public StateStores stores() {
    return stores;
  }

  /** The URL of the outbox's queue, if the topology has an outbox. */
  public Optional<URI> outboxQueue() {
    return outbox;
  }

  /** Where each sink goes. */
  public Map<String, String> sinks() {
    return sinks;
  }

  /** The file that takes what the functions print. */
  public Path log() {
    return log;
  }

  /**
   * Has the next copy of ingest that reaches a point killed there with SIGKILL. The future gives
   * the id of the process. While one kill is pending, this returns that one.
   */
  public CompletableFuture<Long> killIngest(KillPoint point) {
    return proxy.killAt(point);
  }

  /** Whether a copy of the function is in an invocation. */
  public boolean isBusy(Role role) {
    return pool(role).isBusy();
  }

  /** Kills a copy of the function wherever it is in an invocation. False if none is in one. */
  public boolean killBusy(Role role) {
    return pool(role).killBusy();
  }

  /** Waits until the stack cannot go on, and says why. */
  public String awaitBreakdown() {
    return broken.join();
  }

  @Override
  public void close() {
    resources.close();
  }
}
