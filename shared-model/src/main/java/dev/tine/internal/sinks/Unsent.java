package dev.tine.internal.sinks;

import dev.tine.internal.catalog.View;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.records.Chunk;
import dev.tine.internal.records.SinkCursor;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.Bytes;
import java.util.List;
import java.util.Optional;

/** The rows that wait for one sink. */
public interface Unsent {
  /**
   * A page with its content.
   *
   * @param count how many records it has
   * @param records those, unless it is a file, which is made of the rows
   * @param isFull whether more may have been waiting
   */
  record Taken(
      SinkCursor.Page page,
      List<Row> rows,
      int count,
      List<Chunk.Outgoing> records,
      boolean isFull) {}

  String sink();

  /** What is to leave next, if anything is. It may be asked several times. */
  Optional<Taken> next(View view, SinkCursor cursor);

  /** Deletes rows whose records have arrived. */
  void delete(Transaction transaction, List<Row> rows);

  /** What a queue gets for a record. */
  Bytes body(Chunk.Outgoing record);
}
