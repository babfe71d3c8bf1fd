package dev.tine.s3.internal;

import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.FileNames;
import dev.tine.internal.store.FileStore;
import dev.tine.internal.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;

/**
 * Files as the objects under a prefix of a bucket. Lost replies and throttling are left to the
 * client's own retries, which are safe because a name only ever has one content.
 *
 * <p>A reader needs {@code s3:ListBucket} as well as {@code s3:GetObject}. Without it S3 answers
 * "access denied" for an absent object, and that is a failure here.
 */
final class S3Files implements FileStore {
  private static final int KEYS_PER_DELETE = 1_000;

  private final Supplier<S3Client> newClient;
  private final String bucket;
  private final String prefix;
  private @Nullable S3Client client;

  S3Files(Supplier<S3Client> newClient, String bucket, String prefix) {
    this.newClient = newClient;
    this.bucket = bucket;
    this.prefix = prefix;
  }

  @Override
  public void put(String name, Bytes content) {
    String key = prefix + FileNames.file(name);
    // RequestBody.fromBytes would copy the file, which may be a large part of the heap.
    RequestBody body =
        RequestBody.fromContentProvider(
            () -> new ByteArrayInputStream(content.array()),
            content.size(),
            "application/octet-stream");
    try {
      client().putObject(request -> request.bucket(bucket).key(key), body);
    } catch (SdkException | UncheckedIOException e) {
      throw failure("write", key, e);
    }
  }

  @Override
  public @Nullable Bytes get(String name) {
    return read(name, null);
  }

  @Override
  public @Nullable Bytes get(String name, int from, int length) {
    Bytes part = read(name, "bytes=" + from + "-" + (from + length - 1));
    if (part != null && part.size() != length) {
      throw new StoreException(
          message("read", prefix + name, "It is not as long as it was written."), null);
    }
    return part;
  }

  private @Nullable Bytes read(String name, @Nullable String range) {
    String key = prefix + FileNames.file(name);
    try {
      return client()
          .getObject(request -> request.bucket(bucket).key(key).range(range), S3Files::readWhole);
    } catch (NoSuchKeyException absent) {
      return null;
    } catch (SdkException | UncheckedIOException e) {
      throw failure("read", key, e);
    }
  }

  private static Bytes readWhole(GetObjectResponse response, AbortableInputStream body)
      throws IOException {
    byte[] content = new byte[Math.toIntExact(response.contentLength())];
    // The last read reaches the end of the stream, where the client compares checksums.
    if (body.readNBytes(content, 0, content.length) < content.length || body.read() >= 0) {
      throw RetryableException.create("The reply is not as long as it says.");
    }
    return new Bytes(content);
  }

  @Override
  public List<String> list(String folder) {
    String start = prefix + FileNames.folder(folder);
    try {
      return client()
          .listObjectsV2Paginator(request -> request.bucket(bucket).prefix(start).delimiter("/"))
          .contents()
          .stream()
          .map(object -> object.key().substring(prefix.length()))
          .filter(FileNames::isFile)
          .sorted()
          .toList();
    } catch (SdkException | UncheckedIOException e) {
      throw failure("list", start, e);
    }
  }

  @Override
  public void delete(Collection<String> names) {
    List<ObjectIdentifier> objects =
        names.stream()
            .distinct()
            .map(name -> ObjectIdentifier.builder().key(prefix + FileNames.file(name)).build())
            .toList();
    for (int from = 0; from < objects.size(); from += KEYS_PER_DELETE) {
      deleteAll(objects.subList(from, Math.min(from + KEYS_PER_DELETE, objects.size())));
    }
  }

  private void deleteAll(List<ObjectIdentifier> objects) {
    try {
      List<S3Error> errors =
          client()
              .deleteObjects(
                  request -> request.bucket(bucket).delete(all -> all.objects(objects).quiet(true)))
              .errors();
      if (!errors.isEmpty()) {
        S3Error first = errors.get(0);
        throw new StoreException(message("delete", first.key(), first.message()), null);
      }
    } catch (SdkException | UncheckedIOException e) {
      throw failure("delete", objects.get(0).key(), e);
    }
  }

  private synchronized S3Client client() {
    if (client == null) {
      client = newClient.get();
    }
    return client;
  }

  private StoreException failure(String verb, String key, RuntimeException cause) {
    return new StoreException(message(verb, key, cause.getMessage()), cause);
  }

  private String message(String verb, String key, @Nullable String why) {
    return "Could not %s s3://%s/%s: %s".formatted(verb, bucket, key, why);
  }
}
