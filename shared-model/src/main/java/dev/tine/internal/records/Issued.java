package dev.tine.internal.records;

import dev.tine.Window;
import dev.tine.internal.catalog.Own;
import dev.tine.internal.keys.KeyText;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Value;

/**
 * What the outbox has said of one key under one name.
 *
 * @param entries how many entries it has made for the key
 * @param met whether the key met its condition when it was last tested
 * @param additive whether the total is a number, or a record of numbers
 * @param totalJson the key's value at its last entry
 */
public record Issued(
    int entries, boolean met, boolean additive, String subject, String keyJson, String totalJson) {
  /** The key in the log, for an encoded key of the state. */
  public static String key(String name, String key) {
    return Keys.of(Own.ISSUED, KeyText.part(name).concat(key));
  }

  /** The keys in the log of a subject's lines, in the order of their periods. */
  public static Span span(String name, String subject) {
    return Span.of(Own.ISSUED, KeyText.part(name) + KeyText.part(subject));
  }

  /** The keys in the log of a subject's lines for a period. */
  public static Span span(String name, String subject, Window period) {
    return Span.of(
        Own.ISSUED, KeyText.part(name) + KeyText.part(subject) + KeyText.part(period.name()));
  }

  /** The encoded key of the state in such a key. */
  public static String stateKey(String key) {
    String text = Keys.text(key);
    return text.substring(KeyText.firstLength(text));
  }

  public static Issued in(Row row) {
    ByteReader in = new ByteReader(row.values().get(0).bytes().array());
    return new Issued(in.count(), in.flag(), in.flag(), in.text(), in.text(), in.text());
  }

  public Value encode() {
    ByteWriter out = new ByteWriter().number(entries).flag(met).flag(additive);
    return Value.binary(out.text(subject).text(keyJson).text(totalJson).toByteArray());
  }

  /** This after one more entry. */
  public Issued then(boolean isAdditive, String total) {
    return new Issued(entries + 1, true, isAdditive, subject, keyJson, total);
  }

  public Issued asUnmet() {
    return new Issued(entries, false, additive, subject, keyJson, totalJson);
  }
}
