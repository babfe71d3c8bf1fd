package dev.tine.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Topology;
import dev.tine.internal.Host;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.store.ForwardingStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Processes that share a store and run side by side in simulated time, with no faults. A round trip
 * takes 5 ms and carries 32 writes, as DynamoDB's client does. Each process has a thread, but only
 * one runs at a time, so a race is repeatable and takes no real waiting.
 */
public final class Race {
  private static final int ROUND_TRIP_MILLIS = 5;
  private static final int WRITES_PER_ROUND_TRIP = 32;
  private static final int READS_PER_ROUND_TRIP = 3_200;

  private record Sleeper(long until, long order, Semaphore wake) {}

  /** The topology, the store's contents and the clock. */
  public final Rig rig;

  /** Items put or deleted, also in vain. */
  public long writes;

  /** Items asked for. */
  public long reads;

  private final PriorityQueue<Sleeper> sleepers =
      new PriorityQueue<>(
          Comparator.comparingLong(Sleeper::until).thenComparingLong(Sleeper::order));
  private final Semaphore ended = new Semaphore(0);
  private final SplittableRandom random;
  private long order;
  private Throwable failure;

  public Race(Consumer<Topology> declare, long seed) {
    this.rig = new Rig(declare);
    this.random = new SplittableRandom(seed);
  }

  /** A new process. Use it only in work that is given to {@link #start}. */
  public Ingestor process() {
    return rig.newIngestor(
        new Network(),
        new Host() {
          @Override
          public long now() {
            return rig.now;
          }

          @Override
          public void sleep(long millis) {
            Race.this.sleep(millis);
          }

          @Override
          public long random() {
            return random.nextLong();
          }
        });
  }

  /** Adds work that starts within the first few milliseconds of {@link #run}. */
  public void start(Runnable work) {
    Semaphore wake = enqueue(random.nextInt(10));
    Thread thread =
        new Thread(
            () -> {
              wake.acquireUninterruptibly();
              try {
                work.run();
              } catch (RuntimeException | Error e) {
                failure = failure == null ? e : failure;
              }
              wakeNext();
            });
    thread.setDaemon(true);
    thread.start();
  }

  /** Runs all the work to its end, and returns the simulated milliseconds that it took. */
  public long run() {
    long start = rig.now;
    wakeNext();
    ended.acquireUninterruptibly();
    if (failure != null) {
      throw new AssertionError(failure.getMessage(), failure);
    }
    return rig.now - start;
  }

  /** Ingests a batch that must be acknowledged whole within the time that API Gateway allows. */
  public Outcome send(Ingestor process, List<Message> batch) {
    Outcome outcome = process.ingest(Rig.STREAM, batch, rig.now + 29_000);
    assertThat(outcome.stopped()).isNull();
    return outcome;
  }

  public void sleep(long millis) {
    Semaphore wake = enqueue(millis);
    wakeNext();
    wake.acquireUninterruptibly();
  }

  private Semaphore enqueue(long millis) {
    Semaphore wake = new Semaphore(0);
    sleepers.add(new Sleeper(rig.now + millis, order++, wake));
    return wake;
  }

  private void wakeNext() {
    Sleeper next = sleepers.poll();
    if (next == null) {
      ended.release();
    } else {
      rig.now = Math.max(rig.now, next.until());
      next.wake().release();
    }
  }

  private final class Network extends ForwardingStore {
    Network() {
      super(rig.store.memory);
    }

    @Override
    public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
      reads += keys.size();
      return keys.isEmpty()
          ? Map.of()
          : roundTrips(1 + keys.size() / READS_PER_ROUND_TRIP, () -> super.get(keys));
    }

    @Override
    public List<Put> put(List<Put> puts) {
      writes += puts.size();
      List<Put> refused = new ArrayList<>();
      for (int from = 0; from < puts.size(); from += WRITES_PER_ROUND_TRIP) {
        List<Put> some = puts.subList(from, Math.min(puts.size(), from + WRITES_PER_ROUND_TRIP));
        refused.addAll(roundTrips(1, () -> super.put(some)));
      }
      return refused;
    }

    @Override
    public void delete(Collection<ItemKey> keys) {
      writes += keys.size();
      sleep(ROUND_TRIP_MILLIS);
      super.delete(keys);
    }

    /** The request takes effect at any moment between its sending and its reply. */
    private <T> T roundTrips(int count, Supplier<T> request) {
      int there = 1 + random.nextInt(ROUND_TRIP_MILLIS - 1);
      sleep(there);
      T reply = request.get();
      sleep((long) count * ROUND_TRIP_MILLIS - there);
      return reply;
    }
  }
}
