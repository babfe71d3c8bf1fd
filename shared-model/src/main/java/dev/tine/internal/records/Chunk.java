package dev.tine.internal.records;

import dev.tine.internal.catalog.Own;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Deflated;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some records in a row that one batch has given to a sink, and that have yet to be sent. A batch
 * does not know its txid, so a chunk's key has its <em>stamp</em>: the last txid that it had seen.
 */
public record Chunk(Row row) {
  /** Fewer bytes of lines would deflate badly by themselves. */
  private static final int LEAST_DEFLATED = 4 << 10;

  /** What leads its value, and a reader of the rest. */
  private record Header(long made, int count, int lineBytes, ByteReader rest) {}

  /** Its lines are either as they are, or deflated. */
  private record Content(ByteReader keys, Bytes lines, @Nullable Deflated deflated) {}

  /**
   * A record on its way out.
   *
   * @param key records with the same one keep their order, unless it is ""
   * @param subject the digest of whom it is about, or ""
   */
  public record Outgoing(String id, String key, String subject, Bytes json) {}

  /** Takes a random number that names the batch, and the place of the first record in it. */
  public static String key(String sink, long stamp, long batch, int first, String subject) {
    HexFormat hex = HexFormat.of();
    return from(sink, stamp)
        + "#"
        + hex.toHexDigits(batch)
        + hex.toHexDigits(first)
        + "#"
        + subject
        + "#";
  }

  /**
   * Many lines are deflated here, side by side in the batches, and so the one sender of a file need
   * only join them.
   *
   * @param made an epoch millisecond
   * @param keys that of each record, as text
   * @param lines the JSON of each, and a line feed
   */
  public static Value value(
      long made, int count, ByteWriter keys, ByteWriter lines, Deflated.Packer packer) {
    ByteWriter out = new ByteWriter().number(made).number(count).number(lines.size()).bytes(keys);
    boolean deflates = lines.size() >= LEAST_DEFLATED;
    out.flag(deflates);
    if (deflates) {
      Deflated packed = packer.pack(lines.toByteArray());
      out.bytes(packed.blocks().array()).number(Integer.toUnsignedLong(packed.crc()));
    } else {
      out.bytes(lines);
    }
    return Value.binary(out.toByteArray());
  }

  /** The lines of some chunks, as a gzip file. */
  public static Bytes file(List<Row> rows) {
    List<Deflated> parts = new ArrayList<>();
    ByteWriter few = new ByteWriter();
    try (Deflated.Packer packer = new Deflated.Packer()) {
      for (Row row : rows) {
        Content content = new Chunk(row).content();
        if (content.deflated() == null) {
          few.copy(content.lines().array(), 0, content.lines().size());
          continue;
        }
        if (few.size() > 0) {
          parts.add(packer.pack(few.toByteArray()));
          few.clear();
        }
        parts.add(content.deflated());
      }
      if (few.size() > 0) {
        parts.add(packer.pack(few.toByteArray()));
      }
    }
    return Deflated.gzip(parts);
  }

  public static Span span(String sink) {
    return Span.of(Own.OUTPUT, KeyText.part(sink));
  }

  /** The least key that a sink's chunks with this stamp or a later one can have. */
  public static String from(String sink, long stamp) {
    return span(sink).from() + HexFormat.of().toHexDigits(stamp);
  }

  public String sink() {
    return KeyText.split(Keys.part(row.key(), 0)).get(0);
  }

  public long stamp() {
    return HexFormat.fromHexDigitsToLong(part(1));
  }

  /** The epoch millisecond at which its batch was computed. */
  public long made() {
    return header().made();
  }

  public int count() {
    return header().count();
  }

  /** The size of its keys and its lines. */
  public int bytes() {
    Header header = header();
    return header.lineBytes() + header.rest().count();
  }

  public List<Outgoing> records() {
    String batch = stamp() + "-" + part(2).substring(0, 16) + "-";
    int first = HexFormat.fromHexDigits(part(2).substring(16));
    String subject = part(3);
    Content content = content();
    Bytes lines =
        content.deflated() == null ? content.lines() : new Bytes(content.deflated().plain());
    List<Outgoing> records = new ArrayList<>();
    for (int from = 0, to = 0; to < lines.size(); to++) {
      if (lines.array()[to] == '\n') {
        String id = batch + (first + records.size());
        records.add(new Outgoing(id, content.keys().text(), subject, lines.slice(from, to - from)));
        from = to + 1;
      }
    }
    return records;
  }

  private Content content() {
    Header header = header();
    ByteReader in = header.rest();
    ByteReader keys = new ByteReader(in.bytes());
    return in.flag()
        ? new Content(
            keys,
            Bytes.EMPTY,
            new Deflated(new Bytes(in.bytes()), header.lineBytes(), (int) in.number()))
        : new Content(keys, new Bytes(in.bytes()), null);
  }

  private Header header() {
    ByteReader in = new ByteReader(row.values().get(0).bytes().array());
    return new Header(in.number(), in.count(), in.count(), in);
  }

  private String part(int index) {
    String part = Keys.part(row.key(), index);
    return part.substring(0, part.length() - 1);
  }
}
