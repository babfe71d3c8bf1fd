package dev.tine.storm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.LocalCluster;
import org.apache.storm.LocalDRPC;
import org.apache.storm.ProcessSimulator;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.shade.org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.storm.testing.TmpPath;
import org.apache.storm.trident.TridentTopology;

/**
 * A real Storm in this JVM. It gets a ZooKeeper of ours, as its own listens on every interface.
 *
 * <p>Topologies start and stop one at a time. Nimbus sends the supervisor a full list of
 * assignments after each change, and two lists that are sent close together can arrive in the wrong
 * order. The older one then withdraws a topology whose files are still being fetched, and the
 * supervisor halts the JVM when it does not find them.
 */
final class StormCluster implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  /** It is there to end a hang, not to judge speed. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final NIOServerCnxnFactory zooKeeper = new NIOServerCnxnFactory();
  private final LocalDRPC drpc = new LocalDRPC();
  private final TmpPath data = new TmpPath();
  private final LocalCluster cluster;

  StormCluster() throws Exception {
    File directory = new File(data.getPath());
    zooKeeper.configure(new InetSocketAddress(LOOPBACK, 0), 0);
    zooKeeper.startup(new ZooKeeperServer(directory, directory, 5_000));
    cluster =
        new LocalCluster.Builder()
            .withSupervisors(1)
            .withPortsPerSupervisor(16)
            .withDaemonConf(Config.STORM_ZOOKEEPER_SERVERS, List.of(LOOPBACK.getHostAddress()))
            .withDaemonConf(Config.STORM_ZOOKEEPER_PORT, zooKeeper.getLocalPort())
            .withDaemonConf(DaemonConfig.NIMBUS_MONITOR_FREQ_SECS, 1)
            .withDaemonConf(DaemonConfig.SUPERVISOR_MONITOR_FREQUENCY_SECS, 1)
            .withDaemonConf(DaemonConfig.NIMBUS_ASSIGNMENTS_SERVICE_THREADS, 1)
            .build();
  }

  LocalDRPC drpc() {
    return drpc;
  }

  /** Starts a topology, and returns once its worker runs. Closing the result stops it. */
  synchronized AutoCloseable submit(String name, TridentTopology topology) throws Exception {
    Config config = new Config();
    config.put(Config.TOPOLOGY_TRIDENT_BATCH_EMIT_INTERVAL_MILLIS, 5);
    // By default each idle executor wakes thousands of times a second.
    config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL2_COUNT, 0);
    config.put(Config.TOPOLOGY_BOLT_WAIT_PROGRESSIVE_LEVEL3_SLEEP_MILLIS, 5);
    config.put(Config.TOPOLOGY_SPOUT_WAIT_PROGRESSIVE_LEVEL3_SLEEP_MILLIS, 5);
    // A batch that timed out on a busy machine would be replayed, and might then count twice.
    config.setMessageTimeoutSecs(600);
    int before = workers();
    cluster.submitTopology(name, config, topology.build());
    awaitWorkers(before + 1);
    return () -> kill(name);
  }

  private synchronized void kill(String name) throws Exception {
    KillOptions now = new KillOptions();
    now.set_wait_secs(0);
    int before = workers();
    cluster.killTopologyWithOpts(name, now);
    awaitWorkers(before - 1);
  }

  private static int workers() {
    return ProcessSimulator.getAllProcessHandles().size();
  }

  private static void awaitWorkers(int count) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (workers() != count) {
      assertThat(Instant.now()).as("%d workers run, not %d", workers(), count).isBefore(deadline);
      Thread.sleep(20);
    }
  }

  @Override
  public void close() throws Exception {
    cluster.close();
    drpc.close();
    zooKeeper.shutdown();
    data.close();
  }
}
