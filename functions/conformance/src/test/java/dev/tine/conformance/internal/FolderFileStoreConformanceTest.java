package dev.tine.conformance.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.FolderFileStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderFileStoreConformanceTest extends FileStoreConformance {
  @TempDir Path root;

  @Override
  protected FileStore newStore() {
    return new FolderFileStore(root);
  }

  @Test
  void aPutDeletesWhatADeadWriterLeftAndSparesALiveOnesFile() throws IOException {
    Path unfinished = Files.createDirectories(root.resolve(".unfinished"));
    Files.setLastModifiedTime(Files.createFile(unfinished.resolve("dead")), FileTime.fromMillis(1));
    Path live = Files.createFile(unfinished.resolve("live"));

    newStore().put("a/file", Bytes.of("content"));

    assertThat(unfinished.toFile().listFiles()).containsExactly(live.toFile());
  }
}
