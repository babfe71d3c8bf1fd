package dev.tine.internal.records;

import dev.tine.internal.catalog.Counters;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.json.Json;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.log.Snapshot;
import dev.tine.internal.log.Transaction;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * That a key has met a condition, or what a close has issued for it.
 *
 * @param subject whom the key is about, or "" if its state does not say
 * @param keyJson the key as replies spell it
 * @param valueJson the key's total, or in an adjustment the difference from the entries before
 * @param totalJson the key's total
 * @param close the id of the close that made it, or 0
 * @param lines how many entries that close has made for the subject, or 0 if that is not known
 */
public record OutboxEntry(
    String id,
    String name,
    String subject,
    String keyJson,
    String valueJson,
    String totalJson,
    boolean adjustment,
    long close,
    long lines,
    boolean delivered) {
  /** Stands for a close that the log has no record of, and whose lines are not counted. */
  public static final long EARLIER_CLOSE = 1;

  /** A larger total is left out, so that an entry fits a message. */
  private static final int VALUE_CHARS = 32 << 10;

  /**
   * The id of a key's entry that so many have come before. A close that is repeated after a restore
   * gives the same one.
   *
   * @param erases grows with each erase of the subject, after which its entries count from 0 again
   */
  public static String id(String topology, String name, String key, int before, long erases) {
    String text =
        (erases == 0 ? "" : erases + ":")
            + topology
            + " "
            + name
            + " "
            + key
            + (before == 0 ? "" : " " + before);
    return HexFormat.of().formatHex(Base64.getUrlDecoder().decode(Bytes.of(text).digest()));
  }

  /** The key in the log of an encoded key's entry that so many have come before. */
  public static String key(String name, String key, int before) {
    return Keys.of(
        Own.ENTRIES, KeyText.part(name) + key + HexFormat.of().toHexDigits(before) + "#");
  }

  /** The key of the count of a subject's entries in a close. */
  public static String linesKey(String subject, long close) {
    return Keys.of(Own.LINES, Own.subject(subject) + "#" + close);
  }

  /** The entries at some rows, each with its lines and whether it has been delivered. */
  public static List<OutboxEntry> in(Snapshot snapshot, List<Row> rows) {
    List<OutboxEntry> bare = rows.stream().map(row -> read(row, Map.of())).toList();
    List<String> keys =
        new ArrayList<>(rows.stream().map(row -> undeliveredKey(row.key())).toList());
    bare.stream()
        .filter(one -> one.close != 0)
        .forEach(one -> keys.add(linesKey(one.subject, one.close)));
    Map<String, Row> beside = snapshot.get(keys);
    return rows.stream().map(row -> read(row, beside)).toList();
  }

  public static String idIn(Row row) {
    return read(row, Map.of()).id;
  }

  private static OutboxEntry read(Row row, Map<String, Row> beside) {
    ByteReader in = new ByteReader(row.values().get(0).bytes().array());
    String subject = in.text();
    long close = in.number();
    return new OutboxEntry(
        in.text(),
        KeyText.split(Keys.part(row.key(), 0)).get(0),
        subject,
        in.text(),
        in.text(),
        in.text(),
        in.flag(),
        close,
        beside.isEmpty() ? 0 : Counters.in(beside.get(linesKey(subject, close))),
        !beside.containsKey(undeliveredKey(row.key())));
  }

  private static String undeliveredKey(String entry) {
    return Keys.of(Own.UNDELIVERED, Keys.text(entry));
  }

  /**
   * Stores it as the entry of an encoded key that so many have come before.
   *
   * @param expires the epoch second from which it may be dropped, or {@link Item#NEVER}
   */
  public void store(Transaction transaction, String key, int before, long expires) {
    String stored = key(name, key, before);
    ByteWriter out = new ByteWriter().text(subject).number(close).text(id).text(keyJson);
    out.text(bounded(valueJson)).text(bounded(totalJson)).flag(adjustment);
    transaction.put(stored, Value.binary(out.toByteArray()), expires);
    if (!delivered) {
      transaction.put(undeliveredKey(stored), Value.binary(new byte[0]));
    }
    if (close > EARLIER_CLOSE) {
      Counters.add(transaction, linesKey(subject, close), 1);
    }
  }

  /** The body of its message. */
  public String message() {
    return fields() + "}";
  }

  /** As a list of the outbox shows it. */
  public String listed() {
    return fields() + ",\"delivered\":" + delivered + "}";
  }

  private String fields() {
    return "{\"id\":%s,\"name\":%s,\"key\":%s,\"value\":%s"
            .formatted(Json.write(id), Json.write(name), keyJson, valueJson)
        + (adjustment ? ",\"total\":" + totalJson + ",\"adjustment\":true" : "")
        + (close == 0
            ? ""
            : ",\"subject\":%s,\"close\":%s,\"lines\":%s"
                .formatted(
                    Json.write(subject.isEmpty() ? null : subject),
                    close,
                    lines == 0 ? "null" : lines));
  }

  private static String bounded(String json) {
    return json.length() > VALUE_CHARS ? "null" : json;
  }
}
