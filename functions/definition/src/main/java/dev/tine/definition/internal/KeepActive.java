package dev.tine.definition.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The call that keeps a function in a VPC active. After 14 idle days Lambda takes its network
 * interface away, and then fails every call until it has made another.
 */
public final class KeepActive {
  /** A request for no route, which either function answers with a 404 and without any store. */
  public static final SortedMap<String, String> EVENT =
      Collections.unmodifiableSortedMap(
          new TreeMap<>(Map.of("httpMethod", "GET", "path", "/keep-active")));

  public static final Duration INTERVAL = Duration.ofDays(1);

  private KeepActive() {}
}
