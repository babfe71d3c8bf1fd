import org.apache.cassandra.cql3.QueryProcessor;
import org.apache.cassandra.db.ConsistencyLevel;
import org.apache.cassandra.service.CassandraDaemon;

/** Starts Cassandra with the keyspace and the table that Tine's driver expects. */
public final class Launcher {
  private Launcher() {}

  public static void main(String[] arguments) {
    CassandraDaemon.main(arguments);
    run(
        "CREATE KEYSPACE IF NOT EXISTS tine"
            + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    run(
        "CREATE TABLE IF NOT EXISTS tine.tine_items"
            + " (pk text, sk text, ver bigint, item blob, PRIMARY KEY (pk, sk))");
    System.out.println("Ready for Tine.");
  }

  private static void run(String cql) {
    try {
      QueryProcessor.process(cql, ConsistencyLevel.ONE);
    } catch (RuntimeException e) {
      // Cassandra's threads would keep alive a server that never becomes ready.
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }
}
