package dev.tine.s3.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tine.conformance.internal.FileStoreConformance;
import dev.tine.conformance.internal.Sockets;
import dev.tine.emulators.internal.servers.StoreServer;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.StoreException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class S3FilesTest extends FileStoreConformance {
  @TempDir static Path data;
  private static StoreServer server;

  @BeforeAll
  static void start() {
    server = StoreServer.start("s3", data);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Override
  protected FileStore newStore() {
    return open("tine/" + UUID.randomUUID());
  }

  private static FileStore open(String place) {
    return new S3Provider()
        .open(URI.create("s3://" + place + "?" + server.url().getRawQuery()))
        .files();
  }

  @Test
  void aMissingBucketIsAFailureAndNotAnEmptyStore() {
    FileStore files = open("no-such-bucket");

    assertThatExceptionOfType(StoreException.class)
        .isThrownBy(() -> files.get("a"))
        .withMessageContaining("no-such-bucket");
    assertThatExceptionOfType(StoreException.class).isThrownBy(() -> files.list("a/"));
    assertThatExceptionOfType(StoreException.class).isThrownBy(() -> files.put("a", Bytes.EMPTY));
  }

  @Test
  void moreFilesThanOneRequestTakesAreListedAndDeleted() throws IOException {
    List<String> names = IntStream.range(0, 1_005).mapToObj("many/%04d"::formatted).toList();
    Files.createDirectories(data.resolve("buckets/tine/many"));
    for (String name : names) {
      Files.createFile(data.resolve("buckets/tine").resolve(name));
    }
    FileStore files = open("tine");

    assertThat(files.list("many/")).isEqualTo(names);
    files.delete(names);
    assertThat(files.list("many/")).isEmpty();
  }

  @Test
  void aKilledServerFailsCallsAndHasItsFilesOnceItIsBack() {
    FileStore files = newStore();
    files.put("a/file", Bytes.of("kept"));

    server.kill();
    try {
      assertThatExceptionOfType(StoreException.class).isThrownBy(() -> files.get("a/file"));
    } finally {
      server.restart();
    }

    assertThat(files.get("a/file")).isEqualTo(Bytes.of("kept"));
  }

  @Test
  void theServerListensOnLoopbackAlone() throws IOException {
    Sockets.assertLoopbackOnly(server.pid());
  }
}
