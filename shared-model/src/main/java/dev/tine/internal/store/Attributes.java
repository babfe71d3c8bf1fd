package dev.tine.internal.store;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;

/** The attributes of one stored item. Each is a String, a BigDecimal or {@link Bytes}. */
public record Attributes(Map<String, Object> map) {
  public Attributes() {
    this(new LinkedHashMap<>());
  }

  /** Zero, like empty text and empty bytes, is not stored: a missing attribute reads as it. */
  public Attributes with(String name, long number) {
    if (number != 0) {
      map.put(name, BigDecimal.valueOf(number));
    }
    return this;
  }

  public Attributes with(String name, String text) {
    if (!text.isEmpty()) {
      map.put(name, text);
    }
    return this;
  }

  public Attributes with(String name, Bytes bytes) {
    if (bytes.size() != 0) {
      map.put(name, bytes);
    }
    return this;
  }

  public boolean has(String name) {
    return map.containsKey(name);
  }

  public long number(String name) {
    return ((BigDecimal) map.getOrDefault(name, BigDecimal.ZERO)).longValueExact();
  }

  public int count(String name) {
    return Math.toIntExact(number(name));
  }

  public String text(String name) {
    return (String) map.getOrDefault(name, "");
  }

  public Bytes bytes(String name) {
    return (Bytes) map.getOrDefault(name, Bytes.EMPTY);
  }
}
