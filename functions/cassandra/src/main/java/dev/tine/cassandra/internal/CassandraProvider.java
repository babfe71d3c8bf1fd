package dev.tine.cassandra.internal;

import dev.tine.internal.store.Backing;
import dev.tine.internal.store.StoreProvider;
import java.net.URI;
import java.util.Set;

/** Opens {@code cassandra://HOST:9042/KEYSPACE}. {@link Options} describes what may follow. */
public final class CassandraProvider implements StoreProvider {
  @Override
  public String kind() {
    return "cassandra";
  }

  @Override
  public Set<String> schemes() {
    return Set.of("cassandra");
  }

  @Override
  public Backing.Cells open(URI url) {
    return new Backing.Cells(kind(), new CassandraStore(new Connection(Options.of(url))));
  }
}
