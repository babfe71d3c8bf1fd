package dev.tine.internal.codec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tine.Change;
import dev.tine.Decoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a {@link ChangeRecord}, and its items with another decoder. */
public final class ChangeDecoder<T> implements Decoder<Change<T>>, JsonReader {
  private final StrictJson json = new StrictJson();
  private final Decoder<T> items;
  private final boolean mends;

  /**
   * Takes the decoder of an item.
   *
   * @param mends whether an update of an item that could not be read is a load. That suits a
   *     lookup, and not a total, which an earlier decoder may have given the item.
   */
  public ChangeDecoder(Decoder<T> items, boolean mends) {
    this.items = items;
    this.mends = mends;
  }

  /** Whether its stream keeps only each item's latest form. */
  public boolean isForLookup() {
    return mends;
  }

  @Override
  public Change<T> decode(byte[] record) {
    JsonNode change = json.tree(record);
    if (!change.has(ChangeRecord.KIND)) {
      return new Change<>(Change.Kind.INSERT, null, items.decode(record));
    }
    Change.Kind kind = kind(change.get(ChangeRecord.KIND).asText());
    T after = item(change, ChangeRecord.AFTER);
    T before;
    try {
      before = item(change, ChangeRecord.BEFORE);
    } catch (IllegalArgumentException e) {
      if (mends && kind == Change.Kind.UPDATE) {
        return new Change<>(Change.Kind.LOAD, null, after);
      }
      throw e;
    }
    return new Change<>(kind, before, after);
  }

  /** An insert says what its item says, so a stream keeps its ids when it comes to take changes. */
  @Override
  public byte[] canonical(byte[] record) {
    JsonNode change = json.tree(record);
    return change.has(ChangeRecord.KIND) ? CanonicalJson.of(change, json) : items.canonical(record);
  }

  @Override
  public Framing framing() {
    return Framing.JSON;
  }

  @Override
  public List<Field> fields() {
    return items instanceof JsonReader reader ? reader.fields() : List.of();
  }

  private static Change.Kind kind(String word) {
    for (Change.Kind kind : Change.Kind.values()) {
      if (ChangeRecord.word(kind).equals(word)) {
        return kind;
      }
    }
    throw new IllegalArgumentException(
        "'%s' is load, insert, update, delete or expire, not '%.100s'."
            .formatted(ChangeRecord.KIND, word));
  }

  private @Nullable T item(JsonNode change, String side) {
    try {
      return change.hasNonNull(side) ? items.decode(json.write(change.get(side))) : null;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The item %s the change cannot be read. %s".formatted(side, e.getMessage()), e);
    }
  }
}
