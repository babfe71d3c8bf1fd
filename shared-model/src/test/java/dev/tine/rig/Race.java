package dev.tine.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.Topology;
import dev.tine.internal.Host;
import dev.tine.internal.catalog.Database;
import dev.tine.internal.http.QueryReplies;
import dev.tine.internal.ingest.Ingestor;
import dev.tine.internal.ingest.Message;
import dev.tine.internal.ingest.Outcome;
import dev.tine.internal.read.Queries;
import dev.tine.internal.store.Attributes;
import dev.tine.internal.store.ForwardingStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Processes that share a store and run side by side in simulated time, with no faults. A round trip
 * to a table takes 5 ms and carries 32 writes, as DynamoDB's client does. Each process has a
 * thread, but only one runs at a time, so a race is repeatable and takes no real waiting.
 */
public final class Race {
  public static final int ROUND_TRIP_MILLIS = 5;
  private static final int WRITES_PER_ROUND_TRIP = 32;
  private static final int READS_PER_ROUND_TRIP = 3_200;

  /** A thread that is to wake, or a request that is to take effect, which needs no thread. */
  private record Event(long time, long order, boolean wakes, Runnable action) {}

  /** The topology, the store's contents and the clock. */
  public final Rig rig;

  /** Items put or deleted, also in vain. */
  public long writes;

  /** The capacity for queries and for writes. A request waits for its partition's. */
  public final Partitions readUnits = new Partitions(4 << 10, 3_000);

  public final Partitions writeUnits = new Partitions(1 << 10, 1_000);

  /** How long a request to the bucket takes. */
  public long bucketMillis = 30;

  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
  private final Semaphore ended = new Semaphore(0);
  private final ExecutorService threads = Executors.newCachedThreadPool(Race::daemon);
  private final Host host = new Simulated();
  private final SplittableRandom random;
  private long order;
  private Throwable failure;

  public Race(Consumer<Topology> declare, long seed) {
    this(new Rig(declare), seed);
  }

  /** Goes on from what a rig has stored. */
  public Race(Rig rig, long seed) {
    this.rig = rig;
    this.random = new SplittableRandom(seed);
  }

  /** A new process. Use it only in work that is given to {@link #start}. */
  public Ingestor process() {
    return rig.newIngestor(new Network(), host);
  }

  /** Likewise a new process that answers queries. */
  public QueryReplies reader() {
    return new QueryReplies(
        new Queries(new Database(rig.plan, rig.stores(new Network()), host, rig.tuning)));
  }

  /** Adds work that starts within the first few milliseconds of {@link #run}. */
  public void start(Runnable work) {
    spawn(random.nextInt(10), work);
  }

  /** Runs all the work to its end, and returns the simulated milliseconds that it took. */
  public long run() {
    long start = rig.now;
    rig.files.beforeRequest = () -> sleep(bucketMillis);
    wakeNext();
    ended.acquireUninterruptibly();
    rig.files.beforeRequest = () -> {};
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

  private void spawn(long millis, Runnable work) {
    Semaphore wake = enqueue(millis);
    threads.execute(
        () -> {
          wake.acquireUninterruptibly();
          try {
            work.run();
          } catch (RuntimeException | Error e) {
            failure = failure == null ? e : failure;
          }
          wakeNext();
        });
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    return thread;
  }

  private Semaphore enqueue(long millis) {
    Semaphore wake = new Semaphore(0);
    events.add(new Event(rig.now + millis, order++, true, wake::release));
    return wake;
  }

  private void wakeNext() {
    for (Event next = events.poll(); next != null; next = events.poll()) {
      rig.now = Math.max(rig.now, next.time());
      next.action().run();
      if (next.wakes()) {
        return;
      }
    }
    ended.release();
  }

  private final class Simulated implements Host {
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

    @Override
    public void parallel(int count, IntConsumer request) {
      if (count < 2) {
        Host.super.parallel(count, request);
        return;
      }
      Semaphore joined = new Semaphore(0);
      List<RuntimeException> thrown = new ArrayList<>();
      AtomicInteger left = new AtomicInteger(count);
      IntConsumer one =
          i -> {
            try {
              request.accept(i);
            } catch (RuntimeException e) {
              thrown.add(e);
            }
          };
      IntStream.range(1, count)
          .forEach(
              i ->
                  spawn(
                      0,
                      () -> {
                        try {
                          one.accept(i);
                        } finally {
                          if (left.decrementAndGet() == 0) {
                            events.add(new Event(rig.now, order++, true, joined::release));
                          }
                        }
                      }));
      one.accept(0);
      if (left.decrementAndGet() > 0) {
        wakeNext();
        joined.acquireUninterruptibly();
      }
      if (!thrown.isEmpty()) {
        throw thrown.get(0);
      }
    }
  }

  private final class Network extends ForwardingStore {
    Network() {
      super(rig.store);
    }

    @Override
    public Map<ItemKey, Item> get(Collection<ItemKey> keys) {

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
        admit(some.stream().map(Put::item).toList());
        refused.addAll(roundTrips(1, () -> super.put(some)));
      }
      return refused;
    }

    @Override
    public void delete(Collection<ItemKey> keys) {
      writes += keys.size();
      admit(keys.stream().map(key -> new Item(key, 1, new Attributes())).toList());
      sleep(ROUND_TRIP_MILLIS);
      super.delete(keys);
    }

    @Override
    public Page query(
        Table table, String partition, String from, String to, ItemKey after, int limit) {
      long bytes =
          Partitions.bytes(
              rig.store.memory.query(table, partition, from, to, after, limit).items());
      await(readUnits.take(partition, bytes, rig.now));
      return roundTrips(1, () -> super.query(table, partition, from, to, after, limit));
    }

    /** A write is billed by the larger of the old item and the new, even if it is refused. */
    private void admit(List<Item> items) {
      long wait = 0;
      for (Item item : items) {
        long old = Partitions.bytes(rig.store.memory.get(List.of(item.key())).values());
        long bytes = Math.max(old, Partitions.bytes(List.of(item)));
        wait = Math.max(wait, writeUnits.take(item.key().partition(), bytes, rig.now));
      }
      await(wait);
    }

    private void await(long millis) {
      if (millis > 0) {
        sleep(millis);
      }
    }

    /** The request takes effect at any moment between its sending and its reply. */
    private <T> T roundTrips(int count, Supplier<T> request) {
      int there = 1 + random.nextInt(ROUND_TRIP_MILLIS - 1);
      CompletableFuture<T> reply =
          CompletableFuture.supplyAsync(
              request, effect -> events.add(new Event(rig.now + there, order++, false, effect)));
      sleep((long) count * ROUND_TRIP_MILLIS);
      return reply.join();
    }
  }
}
