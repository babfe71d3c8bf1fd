package dev.tine.bench.internal;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts the requests that S3 would get, and can take a time for each. */
final class MeteredFiles implements FileStore {
  /** Assumed of S3 from Lambda: the time of a request, and the rate of its bytes. */
  private static final Duration REQUEST = Duration.ofMillis(30);

  private static final double BYTES_PER_SECOND = 80e6;
  private static final int NAMES_PER_REQUEST = 1_000;

  private final FileStore files;
  private final LongAdder puts = new LongAdder();
  private final LongAdder gets = new LongAdder();
  private final LongAdder lists = new LongAdder();
  private final LongAdder bytesPut = new LongAdder();
  private final LongAdder bytesGot = new LongAdder();
  private volatile boolean delayed;

  /** The requests of some time. */
  record Requests(double puts, double gets, double lists, double bytesPut, double bytesGot) {
    /** Their price, as so many of DynamoDB's write units. */
    double writeUnits() {
      return ((puts + lists) * Prices.FILE_PUT + gets * Prices.FILE_GET) / Prices.WRITE_UNIT;
    }
  }

  MeteredFiles(FileStore files) {
    this.files = files;
  }

  /** From now on, each request takes time. */
  MeteredFiles delay() {
    delayed = true;
    return this;
  }

  /** The requests since the last call of this. */
  Requests take() {
    return new Requests(take(puts), take(gets), take(lists), take(bytesPut), take(bytesGot));
  }

  @Override
  public void put(String name, Bytes content) {
    puts.increment();
    bytesPut.add(content.size());
    pause(content.size());
    files.put(name, content);
  }

  @Override
  public @Nullable Bytes get(String name) {
    Bytes content = files.get(name);
    int size = content == null ? 0 : content.size();
    gets.increment();
    bytesGot.add(size);
    pause(size);
    return content;
  }

  @Override
  public List<String> list(String folder) {
    List<String> names = files.list(folder);
    lists.add(1 + names.size() / NAMES_PER_REQUEST);
    pause(0);
    return names;
  }

  @Override
  public void delete(Collection<String> names) {
    pause(0);
    files.delete(names);
  }

  private static double take(LongAdder counter) {
    return (double) counter.sumThenReset();
  }

  private void pause(int bytes) {
    if (delayed) {
      Threads.pause(REQUEST.plusNanos((long) (1e9 * bytes / BYTES_PER_SECOND)));
    }
  }
}
