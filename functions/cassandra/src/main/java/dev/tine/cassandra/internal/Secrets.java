package dev.tine.cassandra.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tine.internal.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4FamilyHttpSigner;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.PartitionMetadata;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;

/** Reads a secret from Secrets Manager, with the function's own credentials. */
final class Secrets {
  private static final String SERVICE = "secretsmanager";

  private Secrets() {}

  /**
   * Returns the text of a secret's current version.
   *
   * @param secret an ARN, or the name of a secret in the function's region
   */
  static String read(String secret, Optional<URI> endpoint) {
    try {
      Region region = regionOf(secret);
      return getSecretValue(secret, region, endpoint.orElseGet(() -> endpointIn(region)));
    } catch (IOException | UncheckedIOException | SdkException e) {
      throw new StoreException(
          "Could not read Cassandra's password from the secret %s: %s"
              .formatted(secret, e.getMessage()),
          e);
    }
  }

  static Region regionOf(String secret) {
    String[] arn = secret.split(":", -1);
    return arn.length > 3 && !arn[3].isEmpty()
        ? Region.of(arn[3])
        : new SystemSettingsRegionProvider().getRegion();
  }

  static URI endpointIn(Region region) {
    return URI.create(
        "https://%s.%s.%s".formatted(SERVICE, region, PartitionMetadata.of(region).dnsSuffix()));
  }

  private static String getSecretValue(String secret, Region region, URI endpoint)
      throws IOException {
    ObjectMapper json = new ObjectMapper();
    byte[] body = json.writeValueAsBytes(json.createObjectNode().put("SecretId", secret));
    try (SdkHttpClient http =
        UrlConnectionHttpClient.builder()
            .connectionTimeout(Duration.ofSeconds(2))
            .socketTimeout(Duration.ofSeconds(5))
            .build()) {
      HttpExecuteResponse response = http.prepareRequest(signed(endpoint, region, body)).call();
      String status = "It answered with the status " + response.httpResponse().statusCode() + ".";
      try (InputStream in = response.responseBody().orElseThrow(() -> new IOException(status))) {
        JsonNode reply = json.readTree(in);
        if (!response.httpResponse().isSuccessful()) {
          throw new IOException(
              String.join(
                  " ",
                  status,
                  reply.path("__type").asText(),
                  reply.path("Message").asText(reply.path("message").asText())));
        }
        return reply.path("SecretString").asText();
      } catch (JsonProcessingException mayQuoteTheSecret) {
        throw new IOException(status + " The reply is not JSON.");
      }
    }
  }

  private static HttpExecuteRequest signed(URI endpoint, Region region, byte[] body) {
    ContentStreamProvider payload = ContentStreamProvider.fromByteArray(body);
    SdkHttpRequest request =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.POST)
            .uri(endpoint.resolve("/"))
            .putHeader("Content-Type", "application/x-amz-json-1.1")
            .putHeader("X-Amz-Target", SERVICE + ".GetSecretValue")
            .build();
    try (DefaultCredentialsProvider credentials = DefaultCredentialsProvider.builder().build()) {
      SdkHttpRequest signed =
          AwsV4HttpSigner.create()
              .sign(
                  signing ->
                      signing
                          .identity(credentials.resolveCredentials())
                          .request(request)
                          .payload(payload)
                          .putProperty(AwsV4FamilyHttpSigner.SERVICE_SIGNING_NAME, SERVICE)
                          .putProperty(AwsV4HttpSigner.REGION_NAME, region.id()))
              .request();
      return HttpExecuteRequest.builder().request(signed).contentStreamProvider(payload).build();
    }
  }
}
