package dev.tine.internal.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tine.Encoder;
import dev.tine.internal.json.Json;
import dev.tine.internal.json.JsonLine;
import dev.tine.internal.json.JsonTexts;
import java.util.function.Function;

/** The step that gives tuples to a sink. */
public final class Emit {
  private Emit() {}

  /** Tine's own encoder, whose text needs no check. */
  public record AsJson<T>() implements Encoder<T> {
    @Override
    public String encode(T tuple) {
      return Json.write(tuple);
    }
  }

  public static <T> Node.Operator<T> of(
      Node<T> input, String sink, Encoder<? super T> encoder, Function<? super T, String> key) {
    requireNonNull(key);
    boolean trusted = requireNonNull(encoder) instanceof AsJson<?>;
    return (run, out) -> {
      States.Writable states = (States.Writable) run.states();
      JsonTexts texts = new JsonTexts();
      run.each(
          input,
          tuple -> {
            String json =
                trusted
                    ? texts.write(tuple)
                    : JsonLine.checked(
                        requireNonNull(encoder.encode(tuple), "The encoder has returned null."));
            states.emit(
                sink,
                requireNonNull(key.apply(tuple), "The key for a sink is null."),
                JsonLine.escaped(json).getBytes(UTF_8));
          });
    };
  }
}
