package dev.tine.bench.internal;

import dev.tine.dynamodb.internal.DynamoDbStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts the sequential round trips that {@link DynamoDbStore} needs for each call, and takes a
 * fixed time for each. Requests that are under way at once make one round trip.
 */
final class DelayedStore implements OrderedStore {
  /** About what a request to DynamoDB takes from Lambda. */
  static final Duration ROUND_TRIP = Duration.ofMillis(5);

  private static final int KEYS_PER_READ = 100;

  private final OrderedStore store;
  private volatile Duration roundTrip;
  private final AtomicLong roundTrips = new AtomicLong();

  DelayedStore(OrderedStore store, Duration roundTrip) {
    this.store = store;
    this.roundTrip = roundTrip;
  }

  void setRoundTrip(Duration roundTrip) {
    this.roundTrip = roundTrip;
  }

  /** The round trips since the last call of this. */
  long takeRoundTrips() {
    return roundTrips.getAndSet(0);
  }

  @Override
  public Sizes sizes() {
    return store.sizes();
  }

  @Override
  public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
    return delayed((keys.size() + KEYS_PER_READ - 1) / KEYS_PER_READ, () -> store.get(keys));
  }

  @Override
  public List<Put> put(List<Put> puts) {
    return delayed(puts.size(), () -> store.put(puts));
  }

  @Override
  public void delete(Collection<ItemKey> keys) {
    store.delete(delayed(keys.size(), () -> keys));
  }

  @Override
  public Page query(
      Table table, String partition, String from, String to, @Nullable ItemKey after, int limit) {
    return delayed(1, () -> store.query(table, partition, from, to, after, limit));
  }

  @Override
  public Page scan(Table table, String partitionPrefix, @Nullable ItemKey after, int limit) {
    return delayed(1, () -> store.scan(table, partitionPrefix, after, limit));
  }

  private <T> T delayed(int requests, Supplier<T> call) {
    int trips = (requests + DynamoDbStore.PARALLELISM - 1) / DynamoDbStore.PARALLELISM;
    roundTrips.addAndGet(trips);
    Duration oneWay = roundTrip.multipliedBy(trips).dividedBy(2);
    Threads.pause(oneWay);
    T result = call.get();
    Threads.pause(oneWay);
    return result;
  }
}
