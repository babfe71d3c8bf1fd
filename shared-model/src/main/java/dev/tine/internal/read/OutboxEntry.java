package dev.tine.internal.read;

import dev.tine.internal.json.Json;
import dev.tine.internal.plan.Trigger;
import dev.tine.internal.state.Addresses;
import dev.tine.internal.state.CellAddress;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.Value;
import java.util.Base64;
import java.util.HexFormat;

/**
 * That a key has met a condition, or has been closed. It is a cell of the first lane, whose key
 * follows from the id, so there is never a second one.
 *
 * @param id a digest of the topology, the name and the key
 * @param key encoded
 * @param keyJson the key as replies spell it
 * @param valueJson the key's total when the entry was made
 */
public record OutboxEntry(
    String id,
    String name,
    String state,
    String key,
    String keyJson,
    String valueJson,
    boolean delivered) {
  /** The lane that writes all entries. */
  public static final int LANE = 0;

  /** How many partitions the entries are spread over. */
  public static final int STRIPES = 8;

  private static final int FORM = 1;

  /** A larger total is left out, so that an entry fits a cell and a message. */
  private static final int VALUE_CHARS = 32 << 10;

  /** A new entry. */
  public static OutboxEntry of(
      Addresses addresses, Trigger<?, ?> trigger, String key, Object value) {
    String json = Json.write(value);
    return new OutboxEntry(
        id(addresses, trigger.name(), key),
        trigger.name(),
        trigger.state().name(),
        key,
        Json.write(trigger.state().keys().shown(key)),
        json.length() > VALUE_CHARS ? "null" : json,
        false);
  }

  public static String id(Addresses addresses, String name, String key) {
    String digest = Bytes.of(addresses.topology() + " " + name + " " + key).digest();
    return HexFormat.of().formatHex(Base64.getUrlDecoder().decode(digest));
  }

  public static ItemKey cell(Addresses addresses, String id) {
    return new CellAddress(addresses.outbox(HexFormat.fromHexDigit(id.charAt(0)) % STRIPES), id)
        .in(LANE);
  }

  public static OutboxEntry decode(ItemKey cell, Value value) {
    ByteReader in = new ByteReader(value.bytes().array());
    in.requireForm(FORM, "An entry of the outbox");
    return new OutboxEntry(
        CellAddress.of(cell).stem(),
        in.text(),
        in.text(),
        in.text(),
        in.text(),
        in.text(),
        in.flag());
  }

  public Value encode() {
    ByteWriter out = new ByteWriter().number(FORM).text(name).text(state).text(key);
    return Value.binary(out.text(keyJson).text(valueJson).flag(delivered).toByteArray());
  }

  public OutboxEntry asDelivered() {
    return new OutboxEntry(id, name, state, key, keyJson, valueJson, true);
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
        .formatted(Json.write(id), Json.write(name), keyJson, valueJson);
  }
}
