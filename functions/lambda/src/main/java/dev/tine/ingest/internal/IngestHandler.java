package dev.tine.ingest.internal;

import com.amazonaws.services.lambda.runtime.Context;
import dev.tine.definition.internal.Delay;
import dev.tine.definition.internal.Role;
import dev.tine.definition.internal.Sweep;
import dev.tine.definition.internal.Topic;
import dev.tine.definition.internal.Variables;
import dev.tine.internal.Host;
import dev.tine.internal.TineException;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.log.Tuning;
import dev.tine.internal.operate.Operations;
import dev.tine.internal.plan.Plan;
import dev.tine.internal.sinks.Destination;
import dev.tine.internal.store.Stores;
import dev.tine.lambda.internal.GatewayEvent;
import dev.tine.lambda.internal.Handler;
import dev.tine.lambda.internal.JsonCursor;
import dev.tine.lambda.internal.Probe;
import dev.tine.lambda.internal.Settings;
import dev.tine.lambda.internal.SourceApi;
import dev.tine.upgrade.internal.Upgrade;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** Commits what Kinesis, Kafka, SQS or API Gateway delivers, and answers each in its own format. */
@Named("ingest")
@Singleton
public final class IngestHandler extends Handler {
  private final Ingestor ingestor;
  private final Upgrade upgrade;
  private final Bindings bindings;
  private final List<Topic> topics;
  private final Probe probe;
  private final List<String> streams;
  private final Operations operations;
  private final WriteRoutes routes;
  private final Host host;
  private final BatchLog log;

  @Inject
  public IngestHandler(
      Plan plan,
      Stores stores,
      Host host,
      Settings settings,
      BatchLog log,
      Map<String, Destination> sinks,
      Map<String, Buffer> buffers,
      SourceApi sources) {
    this.ingestor =
        new Ingestor(
            plan,
            stores,
            host,
            FailureLimits.deploy(settings.require(Variables.BUILD), settings),
            sinks,
            Tuning.SHIPPED);
    this.upgrade = new Upgrade(ingestor, settings.get(Upgrade.WITHOUT).orElse(""), log::upgrade);
    this.bindings = new Bindings(settings.get(Variables.SOURCES).orElse(""), plan.streamNames());
    this.streams = List.copyOf(plan.streamNames());
    this.topics =
        settings.get(Variables.TOPICS).map(text -> Topic.read(text, streams)).orElse(List.of());
    this.probe = (arn, request) -> sources.call(arn, Probe.INVOKE, request);
    this.operations =
        new Operations(
            ingestor,
            SourceBacklog.of(
                plan, bindings, topics, settings.get(Variables.UNDELIVERED).orElse(""), sources));
    this.routes =
        new WriteRoutes(
            plan,
            operations,
            upgrade,
            new LoadRoute(ingestor, bindings, sources, host),
            buffers,
            host,
            log);
    this.host = host;
    this.log = log;
  }

  @Override
  protected String handle(InputStream json, Context context) {
    try {
      return dispatch(json, context);
    } finally {
      log.lettersOfResults(context, ingestor.database().takeLettersOfResults());
    }
  }

  private String dispatch(InputStream json, Context context) {
    SourceBatch batch = new SourceBatch(host.now());
    KafkaEvent kafka = new KafkaEvent();
    GatewayEvent event = new GatewayEvent();
    AtomicBoolean isSweep = new AtomicBoolean();
    JsonCursor.read(
        "The event",
        json,
        (field, in) -> {
          if (field.equals("Records")) {
            in.elements(() -> batch.read(in));
          } else if (field.equals(Sweep.FIELD)) {
            isSweep.set(in.bool());
          } else if (!kafka.read(field, in)) {
            event.read(field, in);
          }
        });
    if (batch.hasRecords()) {
      return commit(batch, context);
    }
    if (kafka.isPresent()) {
      return kafka.isEmpty() ? "{}" : commit(kafka, context);
    }
    if (isSweep.get()) {
      return sweep(context);
    }
    if (event.isRequest()) {
      return event.answer(
          Role.INGEST, request -> routes.reply(request, context), routes.added(event, context));
    }
    throw new TineException(
        TineException.Kind.BAD_REQUEST,
        "The event is of no known shape. The ingest function takes Records from Kinesis, SQS or DynamoDB Streams,"
            + " Kafka's records, and API Gateway's proxy events.");
  }

  /** A failure is a function error, so that the alarm tells of work that is left undone. */
  private String sweep(Context context) {
    long deadline = host.now() + context.getRemainingTimeInMillis();
    return log.runWithoutRecords(
        new BatchLog.Batch(context, "sweep", null, 0),
        () -> {
          upgrade.runAtLeisure(deadline);
          operations
              .sinkDelay(deadline)
              .ifPresent(seconds -> log.delay(context, Delay.SINK, seconds));
          operations
              .watermarkDelay()
              .ifPresent(seconds -> log.delay(context, Delay.WATERMARK, seconds));
          operations.sweep(deadline);
          return "{}";
        });
  }

  private String commit(SourceBatch batch, Context context) {
    List<Message> messages = batch.messages();
    Outcome outcome = ingest(batch.source(), bindings.streamOf(batch.source()), messages, context);
    if (outcome.done() == 0 && !messages.isEmpty()) {
      // Lambda counts a response as a success even if it lists every message as failed. Only a
      // function error reaches the alarm.
      throw new TineException(
          TineException.Kind.UNAVAILABLE,
          "None of the batch is acknowledged, so its source will send it again: "
              + outcome.stopped());
    }
    return batch.response(outcome.done());
  }

  /**
   * A mapping that takes no partial response would take any reply for a success, and nothing in the
   * event says which kind it is. So only a batch that is all committed gets a reply.
   */
  private String commit(KafkaEvent event, Context context) {
    Topic topic = event.topic(topics, streams);
    try {
      // Asked after the records were read, so none of a new topic passes for one of the old.
      String id = probe.idOf(topic);
      try {
        return commit(topic, event.messages(topic, id, Map.of(), host.now()), context);
      } catch (TineException e) {
        if (e.kind() != TineException.Kind.CONFLICT || topic.version() == 1 || id.isEmpty()) {
          throw e;
        }
        // A new topic's first record may not be at offset 0, and it takes long to find out.
        Map<Integer, Long> firsts =
            probe.after(topic, Map.of()).stream()
                .collect(Collectors.toMap(Probe.Rest::partition, Probe.Rest::next));
        return commit(topic, event.messages(topic, id, firsts, host.now()), context);
      }
    } catch (IOException e) {
      throw new TineException(
          TineException.Kind.UNAVAILABLE, SourceApi.unasked(topic.source(), e), e);
    }
  }

  private String commit(Topic topic, List<Message> messages, Context context) {
    Outcome outcome = ingest(topic.source(), topic.stream(), messages, context);
    if (outcome.done() < messages.size()) {
      throw new TineException(
          TineException.Kind.UNAVAILABLE,
          "%s of %s records are committed. Kafka will send them all again, and each counts once: %s"
              .formatted(outcome.done(), messages.size(), outcome.stopped()));
    }
    return "{\"batchItemFailures\":[]}";
  }

  private Outcome ingest(String source, String stream, List<Message> messages, Context context) {
    long deadline = host.now() + context.getRemainingTimeInMillis();
    return log.run(
        new BatchLog.Batch(context, source, stream, messages.size()),
        () -> {
          upgrade.run(deadline);
          return ingestor.ingest(stream, messages, deadline);
        });
  }
}
