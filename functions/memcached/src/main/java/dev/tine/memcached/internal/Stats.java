package dev.tine.memcached.internal;

import java.util.Map;

/** What a server says of itself: its answers to {@code stats} and {@code stats settings}. */
record Stats(Map<String, String> counters, Map<String, String> settings) {
  static Stats of(Node node) {
    return new Stats(node.stats(""), node.stats("settings"));
  }
}
