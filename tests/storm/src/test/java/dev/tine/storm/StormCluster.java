package dev.tine.storm;

import java.io.File;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.LocalCluster;
import org.apache.storm.LocalDRPC;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.shade.org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.storm.testing.TmpPath;
import org.apache.storm.trident.TridentTopology;

/** A real Storm in this JVM. It gets a ZooKeeper of ours, as its own listens on every interface. */
final class StormCluster implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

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
            .build();
  }

  LocalDRPC drpc() {
    return drpc;
  }

  /** Starts a topology, one at a time for the sake of Storm's blob store. Closing stops it. */
  synchronized AutoCloseable submit(String name, TridentTopology topology) throws Exception {
    Config config = new Config();
    config.put(Config.TOPOLOGY_TRIDENT_BATCH_EMIT_INTERVAL_MILLIS, 5);
    // A batch that timed out on a busy machine would be replayed, and might then count twice.
    config.setMessageTimeoutSecs(600);
    cluster.submitTopology(name, config, topology.build());
    KillOptions now = new KillOptions();
    now.set_wait_secs(0);
    return () -> cluster.killTopologyWithOpts(name, now);
  }

  @Override
  public void close() throws Exception {
    cluster.close();
    drpc.close();
    zooKeeper.shutdown();
    data.close();
  }
}
