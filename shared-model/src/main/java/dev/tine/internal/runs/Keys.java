package dev.tine.internal.runs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * The keys of the log. A key is the name of its <em>key space</em>, a {@code #}, and a text. The
 * text is held as one char for each byte of its UTF-8, so that {@link String#compareTo} gives the
 * order that the stores have.
 */
public final class Keys {
  private static final char END = '#';
  private static final String END_TEXT = String.valueOf(END);

  /** No byte of UTF-8 is this high. */
  private static final char HIGHEST = '\u00ff';

  private Keys() {}

  public static String of(String space, String text) {
    // The build turns + into a StringBuilder, which would grow and then be copied.
    return space
        .concat(END_TEXT)
        .concat(isAscii(text) ? text : new String(text.getBytes(UTF_8), ISO_8859_1));
  }

  public static String space(String key) {
    return key.substring(0, key.indexOf(END));
  }

  public static String text(String key) {
    String raw = key.substring(key.indexOf(END) + 1);
    return isAscii(raw) ? raw : new String(raw.getBytes(ISO_8859_1), UTF_8);
  }

  /** Some keys in their order, each once. */
  public static List<String> sorted(Collection<String> keys) {
    String[] all = keys.toArray(new String[0]);
    PackedKeys packed = new PackedKeys();
    for (String key : all) {
      packed.add(key);
    }
    List<String> sorted = new ArrayList<>(all.length);
    for (int index : KeyOrder.of(packed)) {
      if (sorted.isEmpty() || !sorted.get(sorted.size() - 1).equals(all[index])) {
        sorted.add(all[index]);
      }
    }
    return sorted;
  }

  /** The least key above this one. */
  public static String next(String key) {
    return key + '\0';
  }

  /** A key above all that start with a prefix, and below all later ones. */
  public static String past(String prefix) {
    return prefix + HIGHEST;
  }

  /** The part of a key's text with this index, with its terminator, or "" if it has none. */
  public static String part(String key, int index) {
    int from = key.indexOf(END) + 1;
    for (int i = 0; i < index && from > 0; i++) {
      from = key.indexOf(END, from) + 1;
    }
    int to = from == 0 ? -1 : key.indexOf(END, from);
    return to < 0 ? "" : key.substring(from, to + 1);
  }

  public static void write(String key, ByteWriter out) {
    out.bytes(key.getBytes(ISO_8859_1));
  }

  public static String read(ByteReader in) {
    return new String(in.bytes(), ISO_8859_1);
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 0x80) {
        return false;
      }
    }
    return true;
  }
}
