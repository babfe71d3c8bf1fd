package dev.tine.memcached.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.spotify.folsom.GetResult;
import dev.tine.internal.TineException;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Lifetime;
import java.util.List;

/**
 * The item on each server that shows that a state's items are still there. Its value starts with
 * the server's place in the list, so it also shows that keys are looked for where they were put.
 * The server's {@link Flushes} until then follow, as in "1 of 2,0,0".
 */
record Mark(String state, String token, List<Node> nodes) {
  /** Leaves the mark on one server. */
  void leave(int index) {
    Node node = nodes.get(index);
    Stats stats = Stats.of(node);
    Eviction.checkSettings(node, stats.settings());
    // If it is refused, a resent request or another name for the same server left it. Check tells.
    node.write(
            List.of(value(index, Flushes.of(stats))),
            (memcached, value) -> memcached.add(key(), value, Lifetime.FOREVER))
        .forEach(node::stored);
    check(index);
  }

  /**
   * Throws unless one server still has all that it was given. The mark is older than any item of
   * the state, so if it is there now and no flush has come since, nothing was lost before the
   * requests that have been answered.
   */
  void check(int index) {
    Node node = nodes.get(index);
    GetResult<byte[]> found = node.read(List.of(key())).get(key());
    if (found == null) {
      throw lost(node);
    }
    String[] marked = new String(found.getValue(), UTF_8).split(",", -1);
    if (!marked[0].equals(place(index))) {
      throw new TineException(
          TineException.Kind.CONFLICT,
          ("Memcached at %s is listed as server %s, but holds the state %s as server %s, so keys"
                  + " would be looked for on the wrong server. List each server once, in the order"
                  + " that the state began with.")
              .formatted(node, place(index), state, marked[0]));
    }
    Stats stats = Stats.of(node);
    Flushes flushes = Flushes.of(stats);
    if (marked.length == 1) {
      // A mark of format 2 has only the place. If this is not stored, the next check tries again.
      node.write(
          List.of(value(index, flushes)),
          (memcached, value) -> memcached.set(key(), value, Lifetime.FOREVER, found.getCas()));
    } else if (flushes.anySince(
        new Flushes(Long.parseLong(marked[1]), Long.parseLong(marked[2])))) {
      throw lost(node);
    }
    Eviction.checkCounters(node, stats.counters());
    Eviction.checkSettings(node, stats.settings());
  }

  private TineException lost(Node node) {
    return new TineException(
        TineException.Kind.CONFLICT,
        ("Memcached at %s has lost the state %s: it was restarted or flushed, or it is not the"
                + " server that the state began on. Tine has stopped so that no count is too low."
                + " If the list of servers was changed, change it back. Otherwise count again"
                + " into a state with a new name.")
            .formatted(node, state));
  }

  private String key() {
    return "tine:mark:" + Bytes.of(token).digest();
  }

  private byte[] value(int index, Flushes flushes) {
    return (place(index) + "," + flushes.count() + "," + flushes.time()).getBytes(UTF_8);
  }

  private String place(int index) {
    return (index + 1) + " of " + nodes.size();
  }
}
