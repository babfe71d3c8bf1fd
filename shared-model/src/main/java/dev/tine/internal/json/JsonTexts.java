package dev.tine.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** Writes many values as {@link Json#write} does each, with one generator. It is for one thread. */
public final class JsonTexts {
  private final StringWriter text = new StringWriter();
  private @Nullable JsonGenerator idle;

  /** Throws {@link IllegalArgumentException} if the value has no JSON form. */
  public String write(@Nullable Object value) {
    try {
      JsonGenerator out =
          idle == null ? Json.FACTORY.createGenerator(text).setRootValueSeparator(null) : idle;
      // One that has failed is inside a value, and is not used again.
      idle = null;
      text.getBuffer().setLength(0);
      Json.write(value, out);
      out.flush();
      idle = out;
      return text.toString();
    } catch (IOException e) {
      throw Json.noForm(e);
    }
  }
}
