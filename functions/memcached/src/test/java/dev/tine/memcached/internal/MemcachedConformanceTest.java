package dev.tine.memcached.internal;

import static dev.tine.conformance.internal.MarkableStoreConformance.newlyMarked;

import dev.tine.conformance.internal.MarkableStoreConformance;
import dev.tine.conformance.internal.StoreConformance;
import dev.tine.emulators.internal.servers.StoreServer;
import dev.tine.internal.store.MarkableStore;
import dev.tine.internal.store.Store;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class MemcachedConformanceTest {
  @AutoClose static final Cluster CLUSTER = new Cluster();

  private static StoreServer first;
  private static MemcachedStore one;
  private static MemcachedStore three;

  @BeforeAll
  static void start(@TempDir Path data) {
    first = CLUSTER.start(data);
    one = CLUSTER.open(first);
    three = CLUSTER.open(first, CLUSTER.start(data), CLUSTER.start(data));
  }

  @Nested
  class OnOneServer extends StoreConformance {
    @Override
    protected Store newStore() {
      return newlyMarked(one);
    }
  }

  @Nested
  class OnThreeServers extends StoreConformance {
    @Override
    protected Store newStore() {
      return newlyMarked(three);
    }
  }

  @Nested
  class WhenFlushed extends MarkableStoreConformance {
    @Override
    protected MarkableStore store() {
      return one;
    }

    @Override
    protected void loseItems() {
      Cluster.tell(first, "flush_all");
    }
  }

  @Nested
  class WhenRestarted extends MarkableStoreConformance {
    @Override
    protected MarkableStore store() {
      return one;
    }

    @Override
    protected void loseItems() {
      first.restart();
    }
  }
}
