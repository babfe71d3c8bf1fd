package dev.tine.hdfs.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tine.conformance.internal.FileStoreConformance;
import dev.tine.conformance.internal.Sockets;
import dev.tine.emulators.internal.servers.StoreServer;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class HdfsFilesTest extends FileStoreConformance {
  private static final Bytes CONTENT = Bytes.of("kept");

  private static StoreServer server;

  @BeforeAll
  static void start(@TempDir Path data) {
    server = StoreServer.start("hdfs", data);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Override
  protected FileStore newStore() {
    return new HdfsFiles(newFolder(), Clock.systemUTC());
  }

  private static WebHdfs newFolder() {
    WebHdfs hdfs = HdfsProvider.connect(URI.create(server.url() + "/" + UUID.randomUUID()));
    try {
      hdfs.ask("PUT", "", "MKDIRS").expect(200);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return hdfs;
  }

  @Test
  void aMissingFolderIsAFailureAndNotAnEmptyStore() {
    FileStore files = new HdfsProvider().open(URI.create(server.url() + "/missing")).files();

    assertThatExceptionOfType(StoreException.class).isThrownBy(() -> files.put("a", CONTENT));
    assertThatExceptionOfType(StoreException.class).isThrownBy(() -> files.list("a/"));
    assertThatExceptionOfType(StoreException.class)
        .isThrownBy(() -> files.get("a"))
        .withMessageContaining("/tine/missing/ does not exist");
  }

  @Test
  void aPutDoesNotPassOffAnotherContentAsItsOwn() {
    FileStore files = newStore();
    files.put("file", Bytes.of("old"));

    assertThatExceptionOfType(StoreException.class)
        .isThrownBy(() -> files.put("file", Bytes.of("new")))
        .withMessageContaining("another content");
  }

  @Test
  void whatADeadWriterLeftIsDeletedOnceItIsOld() throws IOException {
    WebHdfs hdfs = newFolder();
    String left = HdfsFiles.UNFINISHED + "left";
    new DataNodes(hdfs, Clock.systemUTC()).create(() -> left, CONTENT);

    new HdfsFiles(hdfs, Clock.systemUTC()).put("soon", CONTENT);
    assertThat(hdfs.ask("GET", left, "GETFILESTATUS").isAbsent()).isFalse();

    new HdfsFiles(hdfs, Clock.offset(Clock.systemUTC(), Duration.ofHours(2))).put("later", CONTENT);
    assertThat(hdfs.ask("GET", left, "GETFILESTATUS").isAbsent()).isTrue();
  }

  /** The cluster has one data node, so the name node has none to offer once that is excluded. */
  @Test
  void theNameNodeExcludesADataNodeByItsAddressAlone() throws IOException {
    WebHdfs hdfs = newFolder();
    new HdfsFiles(hdfs, Clock.systemUTC()).put("file", CONTENT);
    URI node = URI.create(hdfs.ask("GET", "file", "OPEN").expect(307).location());
    String excluded = "&excludedatanodes=" + DataNodes.addressOf(node.getHost());

    assertThat(hdfs.ask("GET", "file", "OPEN" + excluded).isFailure()).isTrue();
    assertThat(hdfs.ask("PUT", "new", "CREATE" + excluded).isFailure()).isTrue();
    assertThat(hdfs.ask("GET", "file", "OPEN" + excluded + ":" + node.getPort()).status())
        .isEqualTo(307);
  }

  @Test
  void aKilledServerFailsCallsAndHasItsFilesOnceItIsBack() {
    FileStore files = newStore();
    files.put("a/file", CONTENT);

    server.kill();
    try {
      assertThatExceptionOfType(StoreException.class).isThrownBy(() -> files.get("a/file"));
    } finally {
      server.restart();
    }

    assertThat(files.get("a/file")).isEqualTo(CONTENT);
  }

  @Test
  void theServerListensOnLoopbackAlone() throws IOException {
    Sockets.assertLoopbackOnly(server.pid());
  }
}
