package dev.tine.internal.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.deser.std.StringDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.tine.Spelling;
import dev.tine.internal.codec.StrictScalars.Refusal;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Reads text so that one name does not become two keys. It changes a spelling only if told to,
 * since a state may hold the other one.
 */
final class StrictText extends StringDeserializer {
  private static final long serialVersionUID = 1L;

  private static final String ADVICE = "; send it plain, or give the decoder a Spelling";

  private final boolean normalizes;

  private StrictText(boolean normalizes) {
    this.normalizes = normalizes;
  }

  static SimpleModule module(Spelling spelling) {
    SimpleModule module = new SimpleModule("strict-text");
    if (spelling == Spelling.VERBATIM) {
      return module;
    }
    return module
        .addDeserializer(String.class, new StrictText(spelling == Spelling.NORMALIZED))
        .addKeyDeserializer(String.class, new Names(spelling == Spelling.NORMALIZED));
  }

  boolean isStrict() {
    return !normalizes;
  }

  @Override
  public String deserialize(JsonParser in, DeserializationContext context) throws IOException {
    if (in.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
      return number(in);
    }
    String text = super.deserialize(in, context);
    return normalizes ? PlainText.of(text) : checked(text, in);
  }

  private String number(JsonParser in) throws IOException {
    String written = in.getText();
    Optional<String> plain = PlainText.of(in.getDecimalValue());
    if (plain.isEmpty()) {
      throw new Refusal(in, "must be text: the number %.40s may be rounded".formatted(written));
    }
    if (!normalizes && !plain.get().equals(written)) {
      throw new Refusal(
          in,
          "is the number %.40s, which as text is not %.40s%s"
              .formatted(written, plain.get(), ADVICE));
    }
    return plain.get();
  }

  private static String checked(String text, JsonParser in) throws Refusal {
    Optional<String> oddity = PlainText.oddity(text);
    if (oddity.isPresent()) {
      throw new Refusal(in, oddity.get() + ADVICE);
    }
    return text;
  }

  /** The keys so far of the object that the parser is in, which it forgets at the object's end. */
  private record Seen(Set<String> names) {}

  /** The keys of a map. */
  private static final class Names extends KeyDeserializer {
    private final boolean normalizes;

    Names(boolean normalizes) {
      this.normalizes = normalizes;
    }

    @Override
    public String deserializeKey(String name, DeserializationContext context) throws Refusal {
      if (!normalizes) {
        return checked(name, context.getParser());
      }
      String plain = PlainText.of(name);
      // Of two keys that become one, the later would replace the earlier's value in silence.
      JsonParser in = context.getParser();
      if (!(in.currentValue() instanceof Seen)) {
        in.assignCurrentValue(new Seen(new HashSet<>()));
      }
      if (!((Seen) in.currentValue()).names().add(plain)) {
        throw new Refusal(in, "has one key in two spellings");
      }
      return plain;
    }
  }
}
