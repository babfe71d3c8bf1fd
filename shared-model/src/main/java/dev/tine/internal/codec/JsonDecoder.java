package dev.tine.internal.codec;

import com.fasterxml.jackson.databind.ObjectReader;
import dev.tine.Decoder;
import dev.tine.Spelling;
import java.util.List;

/** A record of JSON as one of the user's types. */
public final class JsonDecoder<T> implements Decoder<T>, JsonReader {
  private final StrictJson json;
  private final Framing framing;
  private final Class<T> type;
  private final ObjectReader reader;

  public JsonDecoder(Class<T> type, TimeRules times, Spelling spelling) {
    this.json = new StrictJson(times, spelling);
    this.type = type;
    this.reader = json.readerFor(type);
    this.framing = json.describe(type).mayBeArray() ? Framing.JSON_VALUES : Framing.JSON;
  }

  @Override
  public Framing framing() {
    return framing;
  }

  @Override
  public List<Field> fields() {
    return json.describe(type).fields();
  }

  @Override
  public T decode(byte[] record) {
    return type.cast(json.read(reader, record));
  }

  @Override
  public byte[] canonical(byte[] record) {
    return CanonicalJson.of(json.tree(record), json);
  }
}
