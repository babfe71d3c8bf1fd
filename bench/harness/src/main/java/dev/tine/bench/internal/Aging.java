package dev.tine.bench.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Whether a batch costs as much after 400 days as it does once the first ids have expired. */
final class Aging {
  static final int DAYS_IN_SPAN = 40;
  static final List<Integer> REPORTED_ENDS = List.of(80, 200, 400);
  private static final int EVENTS = 10;

  private Aging() {}

  static String figure(int end, String what) {
    return "aging." + end + "." + what;
  }

  static void measure(Part part, Figures figures) {
    Instant time = BillingInput.START;
    SimulatedHost host = new SimulatedHost(time, Duration.ZERO);
    Meter meter = new Meter();
    Traffic traffic = new BillingTraffic(true);
    Job job = new Job(traffic.topology(), Job.inMemory()).simulated(meter, host);
    traffic.prepare(job);
    IngestFunction function = new IngestFunction(job);
    Events events = new Events();
    int batches = DAYS_IN_SPAN * part.size(24, 4);
    for (int end = DAYS_IN_SPAN; end <= 400; end += DAYS_IN_SPAN) {
      meter.reset();
      List<Double> millis = new ArrayList<>();
      for (int i = 0; i < batches; i++) {
        time = time.plus(Duration.ofDays(DAYS_IN_SPAN).dividedBy(batches));
        byte[] event = events.kinesis(1, traffic.next(0, 1, EVENTS, time, 1), time);
        host.moveTo(time);
        double before = host.busyMillis();
        function.invoke(event);
        millis.add(host.busyMillis() - before);
      }
      double lambda = Prices.lambda(batches, millis.stream().mapToDouble(one -> one).sum());
      figures.put(
          figure(end, "dollars"),
          1e6 * (meter.tableDollars() + meter.fileDollars() + lambda) / batches);
      figures.put(figure(end, "p50"), Figures.median(millis));
      figures.put(figure(end, "p99"), Figures.quantile(millis, 0.99));
    }
    traffic.check(job);
  }
}
