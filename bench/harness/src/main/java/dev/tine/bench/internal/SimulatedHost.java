package dev.tine.bench.internal;

import dev.tine.internal.Host;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.function.IntConsumer;

/**
 * A host for one thread, on which waiting takes no real time. Its clock moves by what is waited
 * for, and by the processor time that the thread uses. Requests that would be under way at once
 * take as long as the slowest, and count as one round trip.
 */
final class SimulatedHost implements Host, Time {
  /** Lambda gives a whole core at 1,769 MB, and the construct's functions have 1,024. */
  private static final double SHARE_OF_A_CORE = 1_024 / 1_769.0;

  private static final int AT_ONCE = 32;

  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final Random random = new Random();
  private final Duration pace;
  private long origin;
  private long waited;
  private long roundTrips;

  /** With a pace, every reading of the clock finds it so much later, as in a JVM that is cold. */
  SimulatedHost(Instant start, Duration pace) {
    this.pace = pace;
    moveTo(start);
  }

  void moveTo(Instant time) {
    origin = Duration.between(Instant.EPOCH, time).toNanos() - waited - computed();
  }

  /** The round trips in sequence so far. */
  long roundTrips() {
    return roundTrips;
  }

  /** The milliseconds that have been spent so far, on waiting and on computing. */
  double busyMillis() {
    return (double) (waited + computed()) / 1e6;
  }

  @Override
  public long nanos() {
    return origin + waited + computed();
  }

  @Override
  public long now() {
    waited += pace.toNanos();
    return nanos() / 1_000_000;
  }

  @Override
  public void sleep(long millis) {
    waited += millis * 1_000_000;
  }

  @Override
  public void oneWay(Duration time) {
    waited += time.toNanos();
  }

  @Override
  public void roundTrip(Duration time) {
    oneWay(time);
    roundTrips++;
  }

  @Override
  public long random() {
    return random.nextLong();
  }

  @Override
  public void parallel(int count, IntConsumer request) {
    for (int first = 0; first < count; first += AT_ONCE) {
      long waitedBefore = waited;
      long tripsBefore = roundTrips;
      long longest = waited;
      long most = roundTrips;
      for (int i = first; i < Math.min(count, first + AT_ONCE); i++) {
        waited = waitedBefore;
        roundTrips = tripsBefore;
        request.accept(i);
        longest = Math.max(longest, waited);
        most = Math.max(most, roundTrips);
      }
      waited = longest;
      roundTrips = most;
    }
  }

  private long computed() {
    return (long) ((double) threads.getCurrentThreadCpuTime() / SHARE_OF_A_CORE);
  }
}
