package dev.tine.internal.keys;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Where a page ended, as text that is safe in a URL. Callers hand it back unchanged. */
public record Cursor(String first, String second) {
  private static final int LONGEST = 8_000;

  public String encode() {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(new ByteWriter().text(first).text(second).toByteArray());
  }

  public static Cursor decode(String text) {
    try {
      if (text.length() <= LONGEST) {
        ByteReader in = new ByteReader(Base64.getUrlDecoder().decode(text));
        Cursor cursor = new Cursor(in.text(), in.text());
        if (!in.hasMore() && !cursor.first.isEmpty() && !cursor.second.isEmpty()) {
          return cursor;
        }
      }
    } catch (IllegalArgumentException e) {
      throw foreign(e);
    }
    throw foreign(null);
  }

  public static IllegalArgumentException foreign(@Nullable Throwable cause) {
    return new IllegalArgumentException(
        "That cursor did not come from a page of this list.", cause);
  }
}
