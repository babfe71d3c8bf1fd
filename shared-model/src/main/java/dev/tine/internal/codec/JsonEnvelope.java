package dev.tine.internal.codec;

import dev.tine.Envelope;
import dev.tine.internal.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * An envelope that is a JSON document, of which a message may have any number.
 *
 * @param text gives the JSON text of a message
 * @param contents gives the records in one document
 */
public record JsonEnvelope(
    Framing framing, UnaryOperator<byte[]> text, Function<byte[], List<byte[]>> contents)
    implements Envelope, JsonReader {

  /** An envelope whose messages are JSON as they come. */
  public static JsonEnvelope of(Function<byte[], List<byte[]>> contents) {
    return new JsonEnvelope(Framing.JSON, UnaryOperator.identity(), contents);
  }

  @Override
  public List<byte[]> open(byte[] message) {
    List<byte[]> records = new ArrayList<>();
    documents(message).forEach(document -> records.addAll(contents.apply(document)));
    return records;
  }

  @Override
  public List<Field> fields() {
    return List.of();
  }

  List<byte[]> documents(byte[] message) {
    return values(text.apply(message), framing);
  }

  /**
   * The JSON values in a message. A message that holds none stays whole, so that an empty message
   * or a stack trace is one dead letter. So does a message that is one value.
   */
  static List<byte[]> values(byte[] message, Framing framing) {
    if (isOneObject(message)) {
      return List.of(message);
    }
    ByteSource text = ByteSource.of(message);
    List<Frame> frames = new ArrayList<>();
    JsonFrames.cut(
        text,
        framing,
        frame -> {
          frames.add(frame);
          if (frames.size() > Limits.RECORDS_PER_MESSAGE) {
            throw new IllegalArgumentException(
                "The message has more than " + Limits.RECORDS_PER_MESSAGE + " records.");
          }
        });
    boolean whole =
        frames.isEmpty()
            ? text.at(new JsonScanner(text).skipSpace(0)) == ByteSource.END
            : isAll(frames.get(0), message)
                || frames.stream().noneMatch(frame -> frame.kind() == Frame.Kind.VALUE);
    return whole ? List.of(message) : frames.stream().map(frame -> frame.bytes(text)).toList();
  }

  /** Whether a message is one line whose first brace does not close before its end, as most are. */
  private static boolean isOneObject(byte[] message) {
    int last = message.length - 1;
    while (last > 0 && (message[last] == '\n' || message[last] == '\r')) {
      last--;
    }
    if (last < 1 || message[0] != '{') {
      return false;
    }
    int depth = 1;
    boolean quoted = false;
    boolean escaped = false;
    for (int at = 1; at < last; at++) {
      byte c = message[at];
      if (c == '\n' || c == '\r') {
        return false;
      } else if (quoted) {
        quoted = c != '"' || escaped;
        escaped = c == '\\' && !escaped;
      } else if (c == '"') {
        quoted = true;
      } else if (c == '{' || c == '[') {
        depth++;
      } else if ((c == '}' || c == ']') && --depth == 0) {
        return false;
      }
    }
    return true;
  }

  private static boolean isAll(Frame frame, byte[] message) {
    return isBlank(message, 0, (int) frame.start())
        && isBlank(message, (int) frame.end(), message.length);
  }

  private static boolean isBlank(byte[] message, int from, int to) {
    for (int at = from; at < to; at++) {
      if (" \t\r\n".indexOf(message[at]) < 0) {
        return false;
      }
    }
    return true;
  }
}
