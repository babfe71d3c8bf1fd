package dev.tine.memcached.internal;

import com.spotify.folsom.GetResult;
import dev.tine.internal.TineException;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Lifetime;
import java.util.List;

/**
 * The item on each server that shows that a state's items are still there. Its value is the
 * server's place in the list, so it also shows that keys are looked for where they were put.
 */
record Mark(String state, String token, List<Node> nodes) {
  /** Leaves the mark on one server. */
  void leave(int index) {
    Node node = nodes.get(index);
    Eviction.checkSettings(node);
    // If it is refused, a resent request or another name for the same server left it. Check tells.
    node.write(
            List.of(place(index)),
            (memcached, place) -> memcached.add(key(), place.array(), Lifetime.FOREVER))
        .forEach(node::stored);
    check(index);
  }

  /**
   * Throws unless one server still has all that it was given. The mark is older than any item of
   * the state, so if it is there now, nothing was lost before the requests that have been answered.
   */
  void check(int index) {
    Node node = nodes.get(index);
    GetResult<byte[]> found = node.read(List.of(key())).get(key());
    if (found == null) {
      throw new TineException(
          TineException.Kind.CONFLICT,
          ("Memcached at %s has lost the state %s: it was restarted or flushed, or it is not the"
                  + " server that the state began on. Tine has stopped so that no count is too low."
                  + " If the list of servers was changed, change it back. Otherwise count again"
                  + " into a state with a new name.")
              .formatted(node, state));
    }
    Bytes marked = new Bytes(found.getValue());
    if (!marked.equals(place(index))) {
      throw new TineException(
          TineException.Kind.CONFLICT,
          ("Memcached at %s is listed as server %s, but holds the state %s as server %s, so keys"
                  + " would be looked for on the wrong server. List each server once, in the order"
                  + " that the state began with.")
              .formatted(node, place(index), state, marked));
    }
    Eviction.checkCounters(node);
  }

  private String key() {
    return "tine:mark:" + Bytes.of(token).digest();
  }

  private Bytes place(int index) {
    return Bytes.of((index + 1) + " of " + nodes.size());
  }
}
