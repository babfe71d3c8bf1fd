package dev.tine.internal.sinks;

import dev.tine.internal.Host;
import dev.tine.internal.Rule;
import dev.tine.internal.catalog.View;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.records.Chunk;
import dev.tine.internal.records.SinkCursor;
import dev.tine.internal.records.SinkCursor.Page;
import dev.tine.internal.records.SinkCursor.Place;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Rows;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Cuts the output of a stream's sink into pages, in the order of its txids. */
record Chunks(String sink, boolean inFiles, Host host) implements Unsent {
  private static final int FILE_BYTES = 8 << 20;
  private static final int QUEUE_BYTES = 2 << 20;

  /** What a record counts for at least, which bounds a page's requests and its memory. */
  private static final int QUEUED_RECORD_BYTES = 2 << 10;

  private static final int FILED_RECORD_BYTES = 64;
  private static final int ROW_BYTES = 400;

  @Override
  public Optional<Taken> next(View view, SinkCursor cursor) {
    Rows waiting = cursor.waiting(view.snapshot(), sink);
    if (inFiles
        && cursor.isSending()
        && !cursor.page().file().isEmpty()
        && host.keeps(Rule.FILE_KEEPS_ITS_RECORDS)) {
      return Optional.of(again(cursor.page(), waiting));
    }
    NavigableMap<Place, Chunk> least = new TreeMap<>(Place.ORDER);
    long most = inFiles ? FILE_BYTES : QUEUE_BYTES;
    long weight = 0;
    long stamp = Long.MAX_VALUE;
    for (Row row = waiting.next(); row != null; row = waiting.next()) {
      Chunk chunk = new Chunk(row);
      stamp = Math.min(stamp, chunk.stamp());
      // A txid is later than its stamp, so no chunk from here on belongs in a page that is full.
      if (weight >= most && least.lastKey().txid() <= chunk.stamp()) {
        break;
      }
      least.put(placeOf(row), chunk);
      weight += weightOf(chunk);
      while (weight - weightOf(least.lastEntry().getValue()) >= most) {
        weight -= weightOf(least.pollLastEntry().getValue());
      }
    }
    if (least.isEmpty()) {
      return Optional.empty();
    }
    List<Chunk> chunks = new ArrayList<>(least.values());
    LocalDate day = dayOf(chunks.get(0));
    List<Chunk.Outgoing> records = new ArrayList<>();
    List<Row> rows = inFiles ? ofDay(day, chunks) : ofFewTurns(chunks, records);
    long seen = view.snapshot().txid();
    Page page =
        new Page(seen, stamp, placeOf(rows.get(rows.size() - 1)), inFiles ? name(day, seen) : "");
    return Optional.of(
        new Taken(
            page, rows, countOf(rows), records, weight >= most || rows.size() < chunks.size()));
  }

  /** No key is ever used twice, so nothing need be read. */
  @Override
  public void delete(Transaction transaction, List<Row> rows) {
    rows.forEach(row -> transaction.delete(row.key()));
  }

  @Override
  public Bytes body(Chunk.Outgoing record) {
    byte[] start = Bytes.of("{\"id\":\"" + record.id() + "\",\"data\":").array();
    byte[] json = record.json().array();
    ByteWriter out = new ByteWriter(start.length + json.length + 1);
    out.copy(start, 0, start.length).copy(json, 0, json.length).copy(new byte[] {'}'}, 0, 1);
    return new Bytes(out.toByteArray());
  }

  /** The file may be there already, or may yet land, so it gets the same name and records. */
  private Taken again(Page page, Rows waiting) {
    NavigableMap<Place, Row> rows = new TreeMap<>(Place.ORDER);
    waiting.visit(
        row -> {
          if (Place.ORDER.compare(placeOf(row), page.last()) <= 0) {
            rows.put(placeOf(row), row);
          }
          return new Chunk(row).stamp() < page.last().txid();
        });
    List<Row> same = List.copyOf(rows.values());
    return new Taken(page, same, countOf(same), List.of(), true);
  }

  private static int countOf(List<Row> rows) {
    return rows.stream().mapToInt(row -> new Chunk(row).count()).sum();
  }

  private static List<Row> ofDay(LocalDate day, List<Chunk> chunks) {
    return chunks.stream().takeWhile(chunk -> dayOf(chunk).equals(day)).map(Chunk::row).toList();
  }

  /** A key's records leave one after another, and a page must fit an invocation. */
  private static List<Row> ofFewTurns(List<Chunk> chunks, List<Chunk.Outgoing> records) {
    Map<String, Integer> turns = new HashMap<>();
    List<Row> rows = new ArrayList<>();
    for (Chunk chunk : chunks) {
      List<Chunk.Outgoing> more = chunk.records();
      for (Chunk.Outgoing record : more) {
        if (!record.key().isEmpty()
            && turns.merge(record.key(), 1, Integer::sum) > Output.CHUNK_RECORDS) {
          return rows;
        }
      }
      records.addAll(more);
      rows.add(chunk.row());
    }
    return rows;
  }

  private Place placeOf(Row row) {
    long txid =
        host.keeps(Rule.OUTPUT_IN_TXID_ORDER) ? row.last().txid() : new Chunk(row).stamp() + 1;
    return new Place(txid, row.key());
  }

  private long weightOf(Chunk chunk) {
    long least = (long) chunk.count() * (inFiles ? FILED_RECORD_BYTES : QUEUED_RECORD_BYTES);
    return Math.max(least, ROW_BYTES + chunk.bytes());
  }

  /** Names sort as their pages do. The random part keeps a restored log from reusing one. */
  private String name(LocalDate day, long seen) {
    HexFormat hex = HexFormat.of();
    return day.toString().replace('-', '/')
        + "/"
        + hex.toHexDigits(seen, 12)
        + "-"
        + hex.toHexDigits(host.random())
        + ".jsonl.gz";
  }

  private static LocalDate dayOf(Chunk chunk) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(chunk.made()), ZoneOffset.UTC);
  }
}
