package dev.tine.local.internal.sources;

import com.typesafe.config.ConfigFactory;
import dev.tine.emulators.internal.AwsJson;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.elasticmq.server.ElasticMQServer;
import org.elasticmq.server.config.ElasticMQServerConfig;
import org.jspecify.annotations.Nullable;

/** ElasticMQ, which serves SQS's API from inside this process. */
public final class QueueServer implements AutoCloseable {
  private final BlockedPort blocked = BlockedPort.take();
  private final URI endpoint;
  private final Runnable stop;

  /** Keeps messages, with their ids, in {@code data}; or in memory if that is null. */
  public QueueServer(@Nullable Path data) throws IOException {
    int port = blocked.number();
    Map<String, Object> settings = new HashMap<>();
    settings.put("rest-sqs.bind-hostname", "127.0.0.1");
    settings.put("rest-sqs.bind-port", port);
    settings.put("node-address.host", "127.0.0.1");
    settings.put("node-address.port", port);
    settings.put("aws.region", AwsJson.REGION);
    settings.put("aws.accountId", AwsJson.ACCOUNT);
    if (data != null) {
      settings.put("messages-storage.enabled", true);
      settings.put(
          "messages-storage.uri",
          "jdbc:h2:"
              + data.toAbsolutePath().resolve("queues")
              + ";WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE");
    }
    ElasticMQServerConfig config =
        new ElasticMQServerConfig(
            ConfigFactory.parseMap(settings).withFallback(ConfigFactory.load()));
    stop = new ElasticMQServer(config).start()::apply;
    endpoint = URI.create("http://127.0.0.1:" + port);
  }

  public URI endpoint() {
    return endpoint;
  }

  @Override
  public void close() {
    stop.run();
    blocked.close();
  }
}
