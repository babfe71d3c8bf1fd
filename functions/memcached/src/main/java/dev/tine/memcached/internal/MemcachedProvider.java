package dev.tine.memcached.internal;

import dev.tine.internal.store.Backing;
import dev.tine.internal.store.StoreProvider;
import dev.tine.internal.store.StoreUrl;
import java.net.URI;
import java.util.List;
import java.util.Set;

/**
 * Opens {@code memcached://HOST:11211}, or several servers with commas between them. A key's server
 * follows from the list, so the list must keep its length and its order. Each name must stand for
 * one server, and not for a proxy or a group.
 */
public final class MemcachedProvider implements StoreProvider {
  private static final String FORM = "memcached://HOST[:PORT][,HOST[:PORT]...]";

  @Override
  public String kind() {
    return "memcached";
  }

  @Override
  public Set<String> schemes() {
    return Set.of("memcached");
  }

  @Override
  public Backing.Cells open(URI url) {
    StoreUrl parts = new StoreUrl(url, FORM, List.of());
    if (!parts.path().isEmpty()) {
      throw parts.wrong("It must not have a path.");
    }
    return new Backing.Cells(
        kind(), new MemcachedStore(parts.servers(11211).stream().map(Node::new).toList()));
  }
}
