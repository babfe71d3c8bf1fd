package dev.tine.bench.internal;

import dev.tine.internal.store.Stores;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.DoubleAdder;

/** What requests to the stores would be billed for. Any thread may add to it. */
final class Meter {
  /** Something that is counted. */
  enum Of {
    WRITE_UNITS,
    READ_UNITS,
    /** Files that are written, and folders that are listed, which cost the same. */
    FILE_PUTS,
    FILE_GETS,
    BYTES_READ,
    FILE_BYTES_WRITTEN,
    /** What the table of receipts has grown by. */
    RECEIPT_BYTES
  }

  private final Map<Of, DoubleAdder> sums = new ConcurrentHashMap<>();

  void add(Of what, double amount) {
    sum(what).add(amount);
  }

  double get(Of what) {
    return sum(what).sum();
  }

  void reset() {
    sums.clear();
  }

  double tableDollars() {
    return get(Of.WRITE_UNITS) * Prices.WRITE_UNIT + get(Of.READ_UNITS) * Prices.READ_UNIT;
  }

  double fileDollars() {
    return get(Of.FILE_PUTS) * Prices.FILE_PUT + get(Of.FILE_GETS) * Prices.FILE_GET;
  }

  /** The write units, with the requests for files priced in write units. */
  double allWriteUnits() {
    return get(Of.WRITE_UNITS) + fileDollars() / Prices.WRITE_UNIT;
  }

  /** A table and a bucket whose requests are counted here, and take their time. */
  Stores around(Stores stores, Time time) {
    return Stores.of(
        new MeteredTable(stores.home(), this, time), new MeteredFiles(stores.bucket(), this, time));
  }

  private DoubleAdder sum(Of what) {
    return sums.computeIfAbsent(what, any -> new DoubleAdder());
  }
}
