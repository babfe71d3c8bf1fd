package dev.tine.internal.codec;

import java.time.Instant;
import java.util.AbstractMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The attributes of a CloudEvent that needs no respelling, with no table for the usual ones. */
public final class PlainAttributes extends AbstractMap<String, String> {
  private static final String[] USUAL = {
    CloudEventDecoder.VERSION, "time", "id", "source", "type", "subject"
  };
  private static final int VERSION = 0;
  private static final int TIME = 1;

  private final @Nullable String[] usual;
  private final Map<String, String> others;
  private final Instant time;

  private PlainAttributes(@Nullable String[] usual, Map<String, String> others, Instant time) {
    this.usual = usual;
    this.others = others;
    this.time = time;
  }

  /** All fields but the data. It gives null unless each is text, and the time is in UTC's form. */
  static @Nullable PlainAttributes of(PlainJson event, PlainJson data) {
    @Nullable String[] usual = new String[USUAL.length];
    Map<String, String> others = Map.of();
    for (PlainJson field = event.first(); field != null; field = field.next()) {
      if (field.equals(data)) {
        continue;
      }
      int index = indexOf(field);
      String text = field.text(index == VERSION ? "1.0" : null);
      if (text == null) {
        return null;
      } else if (index >= 0) {
        usual[index] = text;
      } else {
        others = others.isEmpty() ? new HashMap<>() : others;
        others.put(field.name(), text);
      }
    }
    String when = usual[TIME];
    Instant time = when == null ? null : IsoTime.usual(when);
    return when != null && time != null && IsoTime.plain(time, when).equals(when)
        ? new PlainAttributes(usual, others, time)
        : null;
  }

  private static int indexOf(PlainJson field) {
    int index = USUAL.length - 1;
    while (index >= 0 && !field.isNamed(USUAL[index])) {
      index--;
    }
    return index;
  }

  public Instant time() {
    return time;
  }

  @Override
  public @Nullable String get(Object name) {
    for (int i = 0; i < USUAL.length; i++) {
      if (name.equals(USUAL[i])) {
        return usual[i];
      }
    }
    return others.get(name);
  }

  @Override
  public Set<Map.Entry<String, String>> entrySet() {
    Map<String, String> all = new HashMap<>(others);
    for (int i = 0; i < USUAL.length; i++) {
      String value = usual[i];
      if (value != null) {
        all.put(USUAL[i], value);
      }
    }
    return Map.copyOf(all).entrySet();
  }
}
