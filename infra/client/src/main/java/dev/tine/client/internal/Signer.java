package dev.tine.client.internal;

import dev.tine.client.TineClientException;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/** Signs requests to API Gateway with SigV4. */
public final class Signer {
  private static final Pattern GATEWAY =
      Pattern.compile(".+\\.execute-api\\.([a-z0-9-]+)\\.(vpce\\.)?amazonaws\\.com(\\.cn)?");

  private final String region;
  private final AwsCredentialsProvider credentials;

  public Signer(String region, AwsCredentialsProvider credentials) {
    this.region = region;
    this.credentials = credentials;
  }

  /** A signer that uses the usual credential chain. */
  public static Signer in(String region) {
    return new Signer(region, DefaultCredentialsProvider.builder().build());
  }

  /** The signer that a URL of API Gateway's calls for. Empty for any other URL. */
  public static Optional<Signer> forUrl(URI url) {
    return regionOf(url).map(Signer::in);
  }

  /** The region that a URL of API Gateway's names. Empty for any other URL. */
  static Optional<String> regionOf(URI url) {
    Matcher matcher = GATEWAY.matcher(String.valueOf(url.getHost()).toLowerCase(Locale.ROOT));
    return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
  }

  /** The headers to add to this request. */
  public Map<String, String> headers(String method, URI url, byte[] body) {
    AwsCredentials identity = identity();
    SdkHttpRequest request =
        SdkHttpRequest.builder().method(SdkHttpMethod.fromValue(method)).uri(url).build();
    Map<String, String> headers = new HashMap<>();
    AwsV4HttpSigner.create()
        .sign(
            signing ->
                signing
                    .identity(identity)
                    .request(request)
                    .payload(() -> new ByteArrayInputStream(body))
                    .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "execute-api")
                    .putProperty(AwsV4HttpSigner.REGION_NAME, region))
        .request()
        .forEachHeader((name, values) -> headers.put(name, String.join(",", values)));
    headers.remove("Host");
    return headers;
  }

  private AwsCredentials identity() {
    try {
      return credentials.resolveCredentials();
    } catch (SdkException | IllegalArgumentException | IllegalStateException e) {
      throw new TineClientException(
          0,
          "Found no AWS credentials to sign with. Set AWS_PROFILE or AWS_ACCESS_KEY_ID, or sign in"
              + " again with the AWS CLI. The AWS SDK says: "
              + e.getMessage(),
          e);
    }
  }
}
