package dev.tine.hdfs.internal;

import dev.tine.internal.store.Backing;
import dev.tine.internal.store.StoreProvider;
import dev.tine.internal.store.StoreUrl;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import java.util.Set;

/**
 * Opens {@code webhdfs://NAMENODE:9870/FOLDER}, or {@code swebhdfs://} for TLS. The folder must
 * exist. A cluster with standby name nodes lists them all. The option {@code user} is the name to
 * act under, by Hadoop's simple authentication.
 */
public final class HdfsProvider implements StoreProvider {
  private static final String FORM = "webhdfs://HOST[:PORT][,HOST[:PORT]...]/FOLDER[?user=NAME]";

  @Override
  public String kind() {
    return "hdfs";
  }

  @Override
  public Set<String> schemes() {
    return Set.of("webhdfs", "swebhdfs");
  }

  @Override
  public Backing.Files open(URI url) {
    return new Backing.Files(kind(), new HdfsFiles(connect(url), Clock.systemUTC()));
  }

  static WebHdfs connect(URI url) {
    StoreUrl parts = new StoreUrl(url, FORM, List.of("user"));
    if (parts.folder().isEmpty()) {
      throw parts.wrong("It names no folder.");
    }
    boolean tls = url.getScheme().equalsIgnoreCase("swebhdfs");
    List<String> nameNodes =
        parts.servers(tls ? 9871 : 9870).stream()
            .map(server -> (tls ? "https://" : "http://") + server)
            .toList();
    return new WebHdfs(nameNodes, "/" + parts.folder(), parts.option("user").orElse("tine"));
  }
}
