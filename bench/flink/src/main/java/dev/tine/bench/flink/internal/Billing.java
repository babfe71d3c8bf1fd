package dev.tine.bench.flink.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.tine.bench.internal.BillingInput;
import dev.tine.bench.internal.Figures;
import dev.tine.bench.internal.FlinkSetup;
import dev.tine.bench.internal.Part;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple6;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Flink's side of the billing race. It drops the same copies and keeps the same five totals. */
final class Billing {
  /**
   * The customer, the event's identity, its epoch millisecond, the model, the user and the tokens.
   */
  private static final TypeInformation<Tuple6<String, String, Long, String, String, Long>> CALL =
      Types.TUPLE(Types.STRING, Types.STRING, Types.LONG, Types.STRING, Types.STRING, Types.LONG);

  record Data(String model, long tokens, String user) {}

  record Event(
      String specversion,
      String source,
      String id,
      String type,
      String subject,
      String time,
      Data data) {}

  private final ObjectReader json = new ObjectMapper().readerFor(Event.class);
  private final List<List<byte[]>> batches;
  private final Map<String, Integer> anchorDays;
  private final int warmUp;
  private final Map<String, Long> tokens = new ConcurrentHashMap<>();
  private final AtomicInteger begun = new AtomicInteger();
  private final AtomicLong start = new AtomicLong();
  private final AtomicLong end = new AtomicLong();

  private Billing(BillingInput input, List<List<byte[]>> batches) {
    this.batches = batches;
    this.anchorDays = input.anchorDays();
    this.warmUp = input.warmUp();
  }

  static void measure(Part part, Figures figures) throws Exception {
    BillingInput input = new BillingInput(part);
    List<List<byte[]>> batches =
        input.batches().stream()
            .map(batch -> batch.stream().map(text -> text.getBytes(UTF_8)).toList())
            .toList();
    // A run is over in seconds, so the first round only warms the JVM up.
    for (int round = part.size(2, 1); round > 0; round--) {
      for (FlinkSetup setup : part.some(FlinkSetup.BILLING)) {
        Billing job = new Billing(input, batches);
        try (Cluster cluster = new Cluster();
            Shared<Billing> shared = new Shared<>(Billing.class, job)) {
          run(cluster.environment(setup.parallelism()), shared);
        }
        input.check("Flink", job.tokens);
        double events = (double) (batches.size() - job.warmUp) * BillingInput.BATCH;
        figures.put(
            "billing." + setup.name() + ".rate",
            1e9 * events / (double) (job.end.get() - job.start.get()));
      }
    }
  }

  private static void run(StreamExecutionEnvironment flink, Shared<Billing> shared)
      throws Exception {
    flink
        .fromSequence(0, shared.get().batches.size() - 1L)
        .flatMap(
            (Long batch, Collector<Tuple6<String, String, Long, String, String, Long>> out) ->
                shared.get().parse(batch.intValue(), out),
            CALL)
        .keyBy(call -> call.f0, Types.STRING)
        .process(new Meter(shared), Types.LONG);
    flink.execute("billing");
  }

  private void parse(int batch, Collector<Tuple6<String, String, Long, String, String, Long>> out)
      throws IOException {
    if (begun.getAndIncrement() == warmUp) {
      start.set(System.nanoTime());
    }
    for (byte[] record : batches.get(batch)) {
      Event event = json.readValue(record);
      out.collect(
          Tuple6.of(
              event.subject(),
              event.source() + ":" + event.id(),
              Instant.parse(event.time()).toEpochMilli(),
              event.data().model(),
              event.data().user(),
              event.data().tokens()));
    }
  }

  /** Keeps a customer's ids and totals, and gives up its tokens when the input has ended. */
  private static final class Meter
      extends KeyedProcessFunction<
          String, Tuple6<String, String, Long, String, String, Long>, Long> {
    private static final long serialVersionUID = 1;
    private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

    private final Shared<Billing> shared;
    private transient List<MapState<Tuple2<Long, String>, long[]>> totals = List.of();
    private transient List<MapState<String, Boolean>> ids = List.of();
    private transient Map<String, Integer> anchorDays = Map.of();

    Meter(Shared<Billing> shared) {
      this.shared = shared;
    }

    @Override
    public void open(OpenContext context) {
      TypeInformation<Tuple2<Long, String>> key = Types.TUPLE(Types.LONG, Types.STRING);
      totals =
          List.of("used", "tokens", "users", "days", "hours").stream()
              .map(
                  name ->
                      getRuntimeContext()
                          .getMapState(new MapStateDescriptor<>(name, key, Numbers.TYPE)))
              .toList();
      ids =
          List.of(
              getRuntimeContext()
                  .getMapState(new MapStateDescriptor<>("ids", Types.STRING, Types.BOOLEAN)));
      anchorDays = shared.get().anchorDays;
    }

    @Override
    public void processElement(
        Tuple6<String, String, Long, String, String, Long> call,
        Context context,
        Collector<Long> out)
        throws Exception {
      if (ids.get(0).contains(call.f1)) {
        return;
      }
      if (ids.get(0).isEmpty()) {
        context.timerService().registerEventTimeTimer(Long.MAX_VALUE);
      }
      ids.get(0).put(call.f1, true);
      LocalDate day = LocalDate.ofInstant(Instant.ofEpochMilli(call.f2), ZONE);
      int anchor = requireNonNull(anchorDays.get(call.f0));
      long period =
          day.minusMonths(day.getDayOfMonth() < anchor ? 1 : 0).withDayOfMonth(anchor).toEpochDay();
      total(0, period, "")[0] += call.f5;
      total(1, period, call.f3)[0] += call.f5;
      long[] lastSeen = total(2, period, call.f4);
      lastSeen[0] = Math.max(lastSeen[0], call.f2);
      total(3, day.toEpochDay(), "")[0] += call.f5;
      total(4, call.f2 / 3_600_000, "")[0] += call.f5;
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Long> out) throws Exception {
      Billing job = shared.get();
      job.end.compareAndSet(0, System.nanoTime());
      for (long[] used : totals.get(0).values()) {
        job.tokens.merge(context.getCurrentKey(), used[0], Long::sum);
      }
    }

    private long[] total(int state, long window, String part) throws Exception {
      Tuple2<Long, String> key = Tuple2.of(window, part);
      long[] total = totals.get(state).get(key);
      if (total == null) {
        total = new long[1];
        totals.get(state).put(key, total);
      }
      return total;
    }
  }
}
