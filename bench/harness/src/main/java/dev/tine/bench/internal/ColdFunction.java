package dev.tine.bench.internal;

import dev.tine.dynamodb.internal.ClientSettings;
import dev.tine.emulators.internal.Tables;
import dev.tine.internal.http.QueryReplies;
import dev.tine.internal.store.ItemKey;
import dev.tine.internal.store.OrderedStore;
import dev.tine.internal.store.Table;
import java.io.IOException;
import java.lang.ref.Reference;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;

/**
 * The engine's first commit or first query on a state in files, in a new JVM with the settings of a
 * function. The clock starts once the JVM is up and its client has made a request.
 */
public final class ColdFunction {
  private ColdFunction() {}

  record Result(double millis, double liveBytes, MeteredFiles.Requests requests, String reply) {}

  /** Commits a word as the first record of a shard, or asks for its count. */
  static Result start(Tables tables, Path folder, String role, String word, int shard)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                ColdFunction.class.getName(),
                tables.endpoint().toString(),
                tables.state(),
                tables.receipts(),
                folder.toString(),
                role,
                word,
                String.valueOf(shard))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    byte[] output = process.getInputStream().readAllBytes();
    if (process.waitFor() != 0) {
      throw new IllegalStateException("A cold function failed at its first " + role + ".");
    }
    return Figures.JSON.readValue(output, Result.class);
  }

  public static void main(String[] args) throws IOException {
    ClientSettings.systemProperties().forEach(System::setProperty);
    Tables tables = new Tables(URI.create(args[0]), args[1], args[2]);
    MeteredFiles files = new MeteredFiles(new FolderFiles(Path.of(args[3]))).delay();
    try (DynamoDbClient client = Dynamo.client(tables.endpoint(), DelayedStore.ROUND_TRIP)) {
      OrderedStore store = Dynamo.store(client, tables, new Dynamo.Meter());
      Job job = Job.plain(store, 1).inFiles(files);
      store.get(List.of(new ItemKey(Table.STATE, "none", "-")));
      long before = Growth.usedHeap();
      long start = System.nanoTime();
      String reply = "";
      Object engine;
      if (args[4].equals("commit")) {
        Writer writer = new Writer(job, Integer.parseInt(args[6]));
        writer.send(List.of(args[5]));
        engine = writer;
      } else {
        QueryReplies replies = new QueryReplies(job.queries());
        reply = replies.drpc(Job.FUNCTION, args[5]);
        engine = replies;
      }
      double millis = Figures.millisSince(start);
      long live;
      try {
        live = Growth.usedHeap() - before;
      } finally {
        Reference.reachabilityFence(engine);
      }
      Result result = new Result(millis, (double) live, files.take(), reply);
      System.out.println(Figures.JSON.writeValueAsString(result));
    }
  }
}
