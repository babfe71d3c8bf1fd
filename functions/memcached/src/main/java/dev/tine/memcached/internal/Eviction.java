package dev.tine.memcached.internal;

import dev.tine.internal.TineException;
import java.util.Map;

/**
 * Refuses a server that may drop one item and keep others. Its mark could outlive such a loss, and
 * the dropped count would start again from zero.
 */
final class Eviction {
  private Eviction() {}

  /** Refuses a server whose settings let it evict, or that cannot write conditionally. */
  static void checkSettings(Node node, Map<String, String> settings) {
    if (!"off".equals(settings.get("evictions"))) {
      throw refusal(node, "may evict items when it is full");
    }
    // Even with -M, the server evicts what is in a page that it moves to items of another size.
    if ("yes".equals(settings.get("slab_reassign")) && !"0".equals(settings.get("slab_automove"))) {
      throw refusal(node, "may evict items when it moves memory between slabs");
    }
    if (!"yes".equals(settings.get("cas_enabled"))) {
      throw refusal(node, "has conditional writes turned off by -C");
    }
  }

  /** Refuses a server that has evicted anything, as it can once its settings are changed. */
  static void checkCounters(Node node, Map<String, String> stats) {
    if (!"0".equals(stats.get("evictions"))
        || !"0".equals(stats.getOrDefault("slab_reassign_evictions_nomem", "0"))
        || !"0".equals(stats.getOrDefault("slab_reassign_busy_deletes", "0"))) {
      throw refusal(node, "has evicted items");
    }
    if (stats.containsKey("extstore_limit_maxbytes")) {
      throw refusal(node, "may evict items from its external storage");
    }
  }

  private static TineException refusal(Node node, String why) {
    return new TineException(
        TineException.Kind.CONFLICT,
        ("Memcached at %s %s, so counts could be wrong. Use a server that was started with"
                + " '-M -o slab_automove=0', without -C or ext_path. On ElastiCache, set"
                + " error_on_memory_exhausted to 1 and slab_automove to 0.")
            .formatted(node, why));
  }
}
