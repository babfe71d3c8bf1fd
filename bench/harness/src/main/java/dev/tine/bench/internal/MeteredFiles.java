package dev.tine.bench.internal;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts the requests that S3 would get, and takes a time for each. */
record MeteredFiles(FileStore files, Meter meter, Time time) implements FileStore {
  /** Assumed of S3 from Lambda: the time of a request, and the rate of its bytes. */
  private static final Duration REQUEST = Duration.ofMillis(30);

  static final double BYTES_PER_SECOND = 80e6;
  private static final int NAMES_PER_REQUEST = 1_000;

  static Duration transfer(long bytes) {
    return Duration.ofNanos((long) (1e9 * (double) bytes / BYTES_PER_SECOND));
  }

  @Override
  public void put(String name, Bytes content) {
    meter.add(Meter.Of.FILE_PUTS, 1);
    meter.add(Meter.Of.FILE_BYTES_WRITTEN, content.size());
    time.roundTrip(REQUEST.plus(transfer(content.size())));
    files.put(name, content);
  }

  @Override
  public @Nullable Bytes get(String name) {
    return got(files.get(name));
  }

  @Override
  public @Nullable Bytes get(String name, int from, int length) {
    return got(files.get(name, from, length));
  }

  @Override
  public List<String> list(String folder) {
    List<String> names = files.list(folder);
    for (int listed = 0; listed <= names.size(); listed += NAMES_PER_REQUEST) {
      meter.add(Meter.Of.FILE_PUTS, 1);
      time.roundTrip(REQUEST);
    }
    return names;
  }

  @Override
  public void delete(Collection<String> names) {
    time.roundTrip(REQUEST);
    files.delete(names);
  }

  private @Nullable Bytes got(@Nullable Bytes content) {
    int size = content == null ? 0 : content.size();
    meter.add(Meter.Of.FILE_GETS, 1);
    meter.add(Meter.Of.BYTES_READ, size);
    time.roundTrip(REQUEST.plus(transfer(size)));
    return content;
  }
}
