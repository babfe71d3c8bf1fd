package dev.tine.internal.operate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Item;
import dev.tine.rig.ScriptedFiles;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** All that the stores hold, as text, with everything inflated that is compressed. */
final class Remains {
  private Remains() {}

  /** Every item and file, but for the keys of tombstones. */
  static String of(Billing billing) {
    StringBuilder text = new StringBuilder();
    for (Item item : items(billing)) {
      if (!isTombstone(item)) {
        text.append(item.key());
      }
      for (Object value : item.attributes().map().values()) {
        text.append(value instanceof Bytes bytes ? inflated(bytes.array()) : value);
      }
    }
    for (ScriptedFiles store : List.of(billing.rig.files, billing.files)) {
      store.backup().forEach((name, bytes) -> text.append(name).append(inflated(bytes.array())));
    }
    return text.toString();
  }

  static List<Item> items(Billing billing) {
    List<Item> items = new ArrayList<>(billing.rig.store.memory.items());
    items.addAll(billing.apart.memory.items());
    return items;
  }

  static boolean isTombstone(Item item) {
    return item.key().partition().contains("#cells#")
        && !item.attributes().has("val")
        && !item.attributes().has("prev")
        && item.expires() != Item.NEVER;
  }

  /** The bytes, and the content of each zlib stream in them, however deeply those are nested. */
  private static String inflated(byte[] bytes) {
    StringBuilder text = new StringBuilder(new String(bytes, ISO_8859_1));
    for (int at = 0; at + 1 < bytes.length; at++) {
      if (bytes[at] == 0x78 && (0x7800 + (bytes[at + 1] & 0xff)) % 31 == 0) {
        text.append(inflated(inflate(bytes, at)));
      }
    }
    return text.toString();
  }

  private static byte[] inflate(byte[] bytes, int from) {
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(bytes, from, bytes.length - from);
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      byte[] buffer = new byte[4_096];
      for (int size = inflater.inflate(buffer); size > 0; size = inflater.inflate(buffer)) {
        out.write(buffer, 0, size);
      }
      return out.toByteArray();
    } catch (DataFormatException e) {
      // Two bytes only looked like the start of a stream.
      return new byte[0];
    } finally {
      inflater.end();
    }
  }
}
