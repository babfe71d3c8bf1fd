package dev.tine.bench.internal;

import dev.tine.dynamodb.internal.DynamoDbStore;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.ForwardingStore;
import dev.tine.internal.store.Item;
import dev.tine.internal.store.ItemFormat;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * DynamoDB's capacity units and times, for the requests that {@link DynamoDbStore} would make. A
 * request takes effect half way through its time. It waits for its partition's capacity.
 */
final class MeteredTable extends ForwardingStore {
  /** Assumed of DynamoDB from Lambda. */
  private static final Duration REQUEST = Duration.ofMillis(5);

  private static final int WRITE_UNIT_BYTES = 1 << 10;
  private static final int READ_UNIT_BYTES = 4 << 10;
  private static final int STORAGE_OVERHEAD_BYTES = 100;
  private static final int KEYS_PER_READ = 100;

  private final OrderedStore table;
  private final Meter meter;
  private final Time time;

  private final Capacity writes = new Capacity(1_000);
  private final Capacity reads = new Capacity(3_000);

  MeteredTable(OrderedStore table, Meter meter, Time time) {
    super(table);
    this.table = table;
    this.meter = meter;
    this.time = time;
  }

  @Override
  public Map<ItemKey, Item> get(Collection<ItemKey> keys) {
    Set<ItemKey> distinct = Set.copyOf(keys);
    int requests = parts(distinct.size(), KEYS_PER_READ);
    long now = time.nanos();
    long wait =
        distinct.stream().mapToLong(key -> reads.take(key.partition(), 1, now)).max().orElse(0);
    time.oneWay(latency(requests).dividedBy(2).plusNanos(wait));
    Map<ItemKey, Item> found = table.get(distinct);
    long bytes = 0;
    for (ItemKey key : distinct) {
      int size = size(found.get(key));
      billRead(key.partition(), size);
      bytes += size;
    }
    meter.add(Meter.Of.BYTES_READ, (double) bytes);
    reply(requests, bytes);
    return found;
  }

  @Override
  public Page query(
      Table which, String partition, String from, String to, @Nullable ItemKey after, int limit) {
    time.oneWay(REQUEST.dividedBy(2).plusNanos(reads.take(partition, 1, time.nanos())));
    Page page = table.query(which, partition, from, to, after, limit);
    int bytes = page.items().stream().mapToInt(MeteredTable::size).sum();
    billRead(partition, bytes);
    meter.add(Meter.Of.BYTES_READ, bytes);
    reply(1, bytes);
    return page;
  }

  @Override
  public Page scan(Table which, String partitionPrefix, @Nullable ItemKey after, int limit) {
    throw new IllegalStateException("Nothing that is measured may scan a table.");
  }

  @Override
  public List<Put> put(List<Put> puts) {
    Map<ItemKey, Integer> sizes = new HashMap<>();
    puts.forEach(put -> sizes.put(put.item().key(), size(put.item())));
    admit(sizes);
    List<Put> refused = table.put(puts);
    reply(puts.size(), sizes.values().stream().mapToLong(size -> size).sum());
    return refused;
  }

  @Override
  public void delete(Collection<ItemKey> keys) {
    Map<ItemKey, Integer> sizes = new HashMap<>();
    keys.forEach(key -> sizes.put(key, 0));
    admit(sizes);
    table.delete(keys);
    reply(sizes.size(), 0);
  }

  /** A write is billed by the larger of the old item and the new, even if it is refused. */
  private void admit(Map<ItemKey, Integer> sizes) {
    Map<ItemKey, Item> old = table.get(sizes.keySet());
    long now = time.nanos();
    long wait = 0;
    for (Map.Entry<ItemKey, Integer> write : sizes.entrySet()) {
      ItemKey key = write.getKey();
      int before = size(old.get(key));
      int units = units(Math.max(before, write.getValue()), WRITE_UNIT_BYTES);
      meter.add(Meter.Of.WRITE_UNITS, units);
      if (key.table() == Table.RECEIPTS) {
        meter.add(Meter.Of.RECEIPT_BYTES, stored(write.getValue()) - stored(before));
      }
      wait = Math.max(wait, writes.take(key.partition(), units, now));
    }
    time.oneWay(latency(sizes.size()).dividedBy(2).plusNanos(wait));
  }

  /** A read waits for its first unit. The others are known only now, and hold up later reads. */
  private void billRead(String partition, int bytes) {
    int units = units(bytes, READ_UNIT_BYTES);
    meter.add(Meter.Of.READ_UNITS, units);
    reads.take(partition, units - 1, time.nanos());
  }

  /** Ends the round trips that so many requests take. */
  private void reply(int requests, long bytes) {
    for (int trip = 0; trip < parts(requests, DynamoDbStore.PARALLELISM); trip++) {
      time.roundTrip(REQUEST.dividedBy(2));
    }
    time.oneWay(MeteredFiles.transfer(bytes));
  }

  private static Duration latency(int requests) {
    return REQUEST.multipliedBy(parts(requests, DynamoDbStore.PARALLELISM));
  }

  private static int stored(int size) {
    return size == 0 ? 0 : size + STORAGE_OVERHEAD_BYTES;
  }

  private static int units(int bytes, int unitBytes) {
    return Math.max(1, parts(bytes, unitBytes));
  }

  private static int parts(int whole, int part) {
    return (whole + part - 1) / part;
  }

  /** The names and the values of its attributes, where a number takes a byte for two digits. */
  private static int size(@Nullable Item item) {
    int size = 0;
    if (item != null) {
      for (Map.Entry<String, Object> attribute : ItemFormat.encode(item).entrySet()) {
        size += attribute.getKey().length();
        if (attribute.getValue() instanceof Bytes bytes) {
          size += bytes.size();
        } else if (attribute.getValue() instanceof BigDecimal number) {
          size += 1 + parts(number.precision(), 2);
        } else {
          size += Bytes.of((String) attribute.getValue()).size();
        }
      }
    }
    return size;
  }
}
