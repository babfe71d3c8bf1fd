package dev.tine.internal.keys;

import static java.util.Objects.requireNonNull;

import dev.tine.Window;
import dev.tine.Windowed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How keys of one type become <em>encoded keys</em>: their parts joined by {@link KeyText}. A key
 * that cannot be stored, or text that is no key, is an {@link IllegalArgumentException}.
 */
public final class KeyShape<K> {
  private static final int WINDOW_PART = 1;

  private final List<KeyPart> parts;
  private final Function<K, List<Object>> split;
  private final Function<List<Object>, K> join;
  private final boolean isRecord;
  private final @Nullable WindowScheme windows;

  private KeyShape(
      List<KeyPart> parts,
      Function<K, List<Object>> split,
      Function<List<Object>, K> join,
      boolean isRecord,
      @Nullable WindowScheme windows) {
    this.parts = parts;
    this.split = split;
    this.join = join;
    this.isRecord = isRecord;
    this.windows = windows;
  }

  @SuppressWarnings(
      "unchecked") // The part parses to K, or to its box where K's class is primitive.
  public static <K> KeyShape<K> of(Class<K> type) {
    if (type.isRecord()) {
      RecordParts<K> record = new RecordParts<>(type);
      return new KeyShape<>(record.parts(), record::split, record::join, true, null);
    }
    return new KeyShape<>(
        List.of(KeyPart.of("key", type)),
        Collections::singletonList,
        values -> (K) values.get(0),
        false,
        null);
  }

  /** These keys with a window as their second part. */
  public KeyShape<Windowed<K>> windowed(WindowScheme scheme) {
    if (windows != null) {
      throw new IllegalArgumentException("A stored key has one window at most.");
    }
    List<KeyPart> longer = new ArrayList<>(parts);
    longer.add(WINDOW_PART, KeyPart.of(scheme));
    return new KeyShape<>(
        longer,
        key -> {
          List<Object> values = new ArrayList<>(split.apply(key.key()));
          values.add(WINDOW_PART, key.window());
          return values;
        },
        values -> {
          Window window = (Window) values.remove(WINDOW_PART);
          return new Windowed<>(join.apply(values), window);
        },
        isRecord,
        scheme);
  }

  public String encode(K key) {
    List<Object> values = split.apply(requireNonNull(key, "A key is null."));
    String joined = parts.get(0).encode(values.get(0));
    for (int i = 1; i < parts.size(); i++) {
      joined = joined.concat(parts.get(i).encode(values.get(i)));
    }
    return KeyText.bounded("A key", joined);
  }

  /**
   * Something that is equal for two keys exactly when they share a cell. A record's own equals will
   * not do: it may be overridden, and so may an accessor.
   */
  public Object identity(K key) {
    return isRecord ? encode(key) : requireNonNull(key);
  }

  public K decode(String encoded) {
    List<String> texts = texts(encoded);
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      values.add(parts.get(i).valueOf(texts.get(i)));
    }
    return join.apply(values);
  }

  /** The parts of an encoded key, as people write them. */
  public List<String> texts(String encoded) {
    List<String> texts = KeyText.split(encoded);
    for (int i = 0; i < texts.size(); i++) {
      texts.set(i, parts.get(i).textOf(texts.get(i)));
    }
    return texts;
  }

  /** What every encoded key with these first parts starts with; for all parts, the key itself. */
  public String prefix(List<String> texts) {
    if (texts.isEmpty() || texts.size() > parts.size()) {
      throw new IllegalArgumentException(
          "Give from 1 to %s of the key's parts, %s, not %s."
              .formatted(parts.size(), partNames(), texts.size()));
    }
    StringBuilder joined = new StringBuilder();
    for (int i = 0; i < texts.size(); i++) {
      joined.append(parts.get(i).encode(parts.get(i).valueOf(texts.get(i))));
    }
    return KeyText.bounded("A key", joined.toString());
  }

  public List<String> partNames() {
    return parts.stream().map(KeyPart::name).toList();
  }

  /** The parts with their names, so that the manifest refuses two that have changed places. */
  public String describe() {
    StringJoiner description = new StringJoiner(", ");
    parts.forEach(part -> description.add(part.name() + " " + part.type()));
    return description.toString();
  }

  public @Nullable WindowScheme windows() {
    return windows;
  }

  /** When the key's window closes, or {@link WindowScheme#NEVER}. */
  public long closes(String encoded) {
    return windows == null || (windows.lateness() == null && windows.retention() == null)
        ? WindowScheme.NEVER
        : windows.closes(windows.named(windowName(encoded)));
  }

  /** When the key's window is forgotten, or {@link WindowScheme#NEVER}. */
  public long expires(String encoded) {
    return windows == null || windows.retention() == null
        ? WindowScheme.NEVER
        : windows.expires(windows.named(windowName(encoded)));
  }

  /** The name of a windowed key's window. */
  public static String windowName(String encoded) {
    return KeyText.split(encoded).get(WINDOW_PART);
  }
}
