package dev.tine.s3.internal;

import dev.tine.internal.store.Backing;
import dev.tine.internal.store.StoreProvider;
import dev.tine.internal.store.StoreUrl;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/**
 * Opens {@code s3://BUCKET/FOLDER}. The option {@code region} names the bucket's region if it is
 * not the function's. The option {@code endpoint} names a server other than Amazon's, which is then
 * addressed in path style.
 */
public final class S3Provider implements StoreProvider {
  private static final String FORM = "s3://BUCKET[/FOLDER][?region=REGION&endpoint=URL]";

  @Override
  public String kind() {
    return "s3";
  }

  @Override
  public Set<String> schemes() {
    return Set.of("s3");
  }

  @Override
  public Backing.Files open(URI url) {
    StoreUrl parts = new StoreUrl(url, FORM, List.of("region", "endpoint"));
    String bucket = parts.authority();
    if (!bucket.matches("[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]")) {
      throw parts.wrong("'" + bucket + "' is not the name of a bucket.");
    }
    Optional<URI> endpoint = parts.endpoint("endpoint");
    Optional<Region> region = parts.option("region").map(Region::of);
    return new Backing.Files(
        kind(), new S3Files(() -> client(endpoint, region), bucket, parts.folder()));
  }

  private static S3Client client(Optional<URI> endpoint, Optional<Region> region) {
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(Duration.ofSeconds(2))
                    .socketTimeout(Duration.ofSeconds(10)))
            .overrideConfiguration(calls -> calls.apiCallTimeout(Duration.ofSeconds(30)))
            // A file is in memory already, so its checksum can go in a header and not a trailer.
            .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false));
    endpoint.ifPresent(server -> builder.endpointOverride(server).forcePathStyle(true));
    region.ifPresent(builder::region);
    return builder.build();
  }
}
