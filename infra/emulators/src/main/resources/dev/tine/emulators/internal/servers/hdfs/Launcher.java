import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.util.Properties;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** Starts a name node and a data node, with WebHDFS on the given port and a folder for Tine. */
public final class Launcher {
  private Launcher() {}

  public static void main(String[] arguments) throws InterruptedException {
    try {
      start(Integer.parseInt(arguments[0]));
    } catch (IOException | RuntimeException | LinkageError e) {
      // Hadoop's threads would keep alive a server that never becomes ready.
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
    System.out.println("Ready for Tine.");
    Thread.currentThread().join();
  }

  private static void start(int port) throws IOException {
    Properties settings = new Properties();
    try (Reader in = Files.newBufferedReader(new File("hdfs.properties").toPath())) {
      settings.load(in);
    }
    HdfsConfiguration configuration = new HdfsConfiguration();
    settings.forEach((name, value) -> configuration.set((String) name, (String) value));
    // Formatting erases everything, so it happens only until a start has once succeeded.
    File formatted = new File("formatted");
    MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(configuration, new File("dfs").getAbsoluteFile())
            .format(!formatted.exists())
            .nameNodeHttpPort(port)
            .storagesPerDatanode(1)
            .build();
    cluster.waitActive();
    cluster.getFileSystem().mkdirs(new Path("/tine"));
    formatted.createNewFile();
  }
}
