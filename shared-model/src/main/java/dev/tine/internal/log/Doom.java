package dev.tine.internal.log;

import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Span;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;

/**
 * Keys that are being removed: those that start with a prefix and, if a part is given, have that
 * part at an index.
 *
 * @param prefix a {@linkplain Keys key}, or the start of one
 * @param part as {@link Keys#part} gives it, or ""
 */
public record Doom(String prefix, int index, String part) {
  /** All keys of a space whose text starts with a prefix. */
  public static Doom of(String space, String prefix) {
    return new Doom(Keys.of(space, prefix), 0, "");
  }

  /** The keys whose text starts with some whole parts, and has another so many parts later. */
  public static Doom of(String space, String prefix, int skipped, String part) {
    String key = Keys.of(space, prefix + part);
    int index = (int) prefix.chars().filter(c -> c == '#').count();
    return skipped == 0
        ? new Doom(key, 0, "")
        : new Doom(Keys.of(space, prefix), index + skipped, Keys.part(key, index));
  }

  public static Doom read(ByteReader in) {
    return new Doom(Keys.read(in), in.count(), Keys.read(in));
  }

  public void write(ByteWriter out) {
    Keys.write(prefix, out);
    Keys.write(part, out.number(index));
  }

  public boolean covers(String key) {
    return key.startsWith(prefix) && (part.isEmpty() || Keys.part(key, index).equals(part));
  }

  public String space() {
    return Keys.space(prefix);
  }

  /** The keys among which the doomed ones lie. */
  public Span span() {
    return Span.startingWith(prefix);
  }

  boolean isWholeSpace() {
    return part.isEmpty() && Keys.text(prefix).isEmpty();
  }
}
