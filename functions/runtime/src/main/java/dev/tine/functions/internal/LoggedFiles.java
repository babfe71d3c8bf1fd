package dev.tine.functions.internal;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileStore;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Logs each call of a store as the request that the S3 driver makes for it. */
record LoggedFiles(FileStore files, String url, RequestLog log) implements FileStore {
  @Override
  public void put(String name, Bytes content) {
    log.add("s3", "PutObject", url, name);
    files.put(name, content);
  }

  @Override
  public @Nullable Bytes get(String name) {
    log.add("s3", "GetObject", url, name);
    return found(files.get(name));
  }

  @Override
  public @Nullable Bytes get(String name, int from, int length) {
    log.add("s3", "GetObject", url, name);
    return found(files.get(name, from, length));
  }

  private @Nullable Bytes found(@Nullable Bytes content) {
    if (content == null) {
      // S3 says that a file is absent only to a role that may list the bucket.
      log.add("s3", "ListObjectsV2", url, "");
    }
    return content;
  }

  @Override
  public List<String> list(String folder) {
    log.add("s3", "ListObjectsV2", url, "");
    return files.list(folder);
  }

  @Override
  public void delete(Collection<String> names) {
    names.forEach(name -> log.add("s3", "DeleteObjects", url, name));
    files.delete(names);
  }
}
