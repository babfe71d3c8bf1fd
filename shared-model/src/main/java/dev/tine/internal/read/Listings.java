package dev.tine.internal.read;

import dev.tine.internal.keys.Cursor;
import dev.tine.internal.runs.Keys;
import dev.tine.internal.runs.Row;
import dev.tine.internal.runs.Span;
import org.jspecify.annotations.Nullable;

/** The cursors of lists of Tine's own data, each of which is a span of one key space. */
final class Listings {
  private Listings() {}

  static Cursor cursorAt(Row last) {
    return new Cursor(Keys.space(last.key()), Keys.text(last.key()));
  }

  /** The part of a span that follows a page. */
  static Span rest(Span span, @Nullable Cursor cursor) {
    if (cursor == null) {
      return span;
    }
    String key = Keys.of(cursor.first(), cursor.second());
    if (!span.overlaps(key, key)) {
      throw Cursor.foreign(null);
    }
    return span.after(key);
  }
}
