package dev.tine.internal.keys;

import dev.tine.internal.TineException;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Where a page ended, as text that is safe in a URL. Callers hand it back unchanged. */
public record Cursor(String first, String second) {
  private static final int LONGEST = 8_000;
  private static final String TIE = "@";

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

  /**
   * This cursor, tied to one generation of a state. A state that was never rebuilt adds nothing.
   */
  public Cursor in(String state, String generation) {
    return generation.equals(state) ? this : new Cursor(TIE + generation + TIE + first, second);
  }

  /** Undoes {@link #in}, and throws if the state has another generation now. */
  public Cursor outOf(String state, String generation) {
    String tie = generation.equals(state) ? "" : TIE + generation + TIE;
    if (!first.startsWith(tie) || first.startsWith(TIE, tie.length())) {
      throw new TineException(
          TineException.Kind.CONFLICT,
          "State '%s' has been rebuilt since the first page. Start again.".formatted(state));
    }
    return new Cursor(first.substring(tie.length()), second);
  }

  public static IllegalArgumentException foreign(@Nullable Throwable cause) {
    return new IllegalArgumentException(
        "That cursor did not come from a page of this list.", cause);
  }
}
