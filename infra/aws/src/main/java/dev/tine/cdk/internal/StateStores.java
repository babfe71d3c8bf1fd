package dev.tine.cdk.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tine.definition.internal.Role;
import dev.tine.definition.internal.StoreBindings;
import dev.tine.definition.internal.Variables;
import dev.tine.internal.store.StoreProviders;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awscdk.Annotations;
import software.amazon.awscdk.Token;
import software.amazon.awscdk.services.s3.Bucket;
import software.amazon.awscdk.services.s3.IBucket;
import software.amazon.awscdk.services.secretsmanager.ISecret;
import software.amazon.awscdk.services.secretsmanager.Secret;
import software.constructs.Construct;

/**
 * Binds states to stores. A URL here may hold references that only CloudFormation resolves, so it
 * is read as text and its driver has the last word.
 */
public final class StateStores {
  private static final Pattern S3 = Pattern.compile("(?i)s3://([^/?]+)/?([^?]*?)/?(\\?.*)?");

  /** The driver refuses it too, but only once it is deployed. The region may be a reference. */
  private static final Pattern AMAZON_KEYSPACES =
      Pattern.compile(
          "(?i)cassandra://([^/]*[.,])?cassandra(-fips)?\\.([a-z-]+-\\d+|\\$\\{[^}]*})\\.(vpce\\.)?(amazonaws\\.com|api\\.aws|\\$\\{Token\\[AWS\\.URLSuffix).*");

  private static final Set<String> GUARDED_BY_IAM = Set.of("s3", StoreProviders.HOME);

  private final Construct scope;
  private final PackagedTopology topology;
  private final Functions functions;
  private final IBucket ownBucket;
  private final Map<Role, Map<String, String>> urls = new EnumMap<>(Role.class);

  public StateStores(
      Construct scope, PackagedTopology topology, Functions functions, IBucket ownBucket) {
    this.scope = scope;
    this.topology = topology;
    this.functions = functions;
    this.ownBucket = ownBucket;
  }

  /** Keeps a state in the stack's bucket, which the functions may use already. */
  public IBucket ownS3(String state) {
    check(state, "s3");
    for (Role role : Role.values()) {
      bind(role, state, "s3://" + ownBucket.getBucketName());
    }
    return ownBucket;
  }

  public void existingS3(String state, IBucket bucket) {
    check(state, "s3");
    for (Role role : Role.values()) {
      grantFiles(role, bucket, "");
      bind(role, state, "s3://" + bucket.getBucketName());
    }
  }

  /** The two URLs name one store, and may differ in how each function logs in. */
  public void byUrl(String state, String ingestUrl, String queryUrl) {
    Map<Role, String> byRole = Map.of(Role.INGEST, ingestUrl.strip(), Role.QUERY, queryUrl.strip());
    String kind = kindOf(state, ingestUrl.strip());
    if (!kindOf(state, queryUrl.strip()).equals(kind)
        || !withoutLogin(ingestUrl.strip()).equals(withoutLogin(queryUrl.strip()))) {
      throw wrong(state, "has two URLs, which may differ only in their secret or user.");
    }
    check(state, kind);
    for (Role role : Role.values()) {
      String url = requireNonNull(byRole.get(role));
      Optional<String> secret = option(url, "secret");
      if (!functions.areInVpc() && !GUARDED_BY_IAM.contains(kind) && secret.isEmpty()) {
        throw wrong(
            state,
            "takes no password, so it belongs in a private network. Put the functions there with the setting vpc.");
      }
      secret.ifPresent(name -> grantSecret(role, secret(state + Ids.of(role), name)));
      Matcher s3 = S3.matcher(url);
      if (s3.matches() && option(url, "endpoint").isEmpty()) {
        IBucket bucket = Bucket.fromBucketName(scope, state + Ids.of(role) + "Bucket", s3.group(1));
        grantFiles(role, bucket, s3.group(2).isEmpty() ? "" : s3.group(2) + "/");
      }
      bind(role, state, url);
    }
    if (kind.equals("cassandra")
        && option(ingestUrl, "secret").equals(option(queryUrl, "secret"))) {
      Annotations.of(scope)
          .addWarningV2(
              "tine:queryMayWrite",
              "The query function can write to the state '%s'. Give it a URL of its own, with the secret of a role that may only SELECT."
                  .formatted(state));
    }
  }

  private void check(String state, String kind) {
    StoreBindings.requireState(topology.description(), state);
    topology.drivers().require(kind);
    if (urls.getOrDefault(Role.INGEST, Map.of()).containsKey(state)) {
      throw new IllegalArgumentException("The state '" + state + "' is given two stores.");
    }
  }

  private void bind(Role role, String state, String url) {
    Map<String, String> bound = urls.computeIfAbsent(role, none -> new TreeMap<>());
    bound.put(state, url);
    functions.of(role).addEnvironment(Variables.STORES, StoreBindings.write(bound));
  }

  /** A file's name says nothing of its state, since a rebuild may replace the state's files. */
  private void grantFiles(Role role, IBucket bucket, String folder) {
    Buckets.grant(role, functions.of(role), bucket, folder + topology.description().name());
  }

  private void grantSecret(Role role, ISecret secret) {
    secret.grantRead(functions.of(role));
    Encryption.of(secret).grantRead(functions.of(role));
  }

  private ISecret secret(String id, String name) {
    return name.startsWith("arn:") || Token.isUnresolved(name)
        ? Secret.fromSecretCompleteArn(scope, id + "Secret", name)
        : Secret.fromSecretNameV2(scope, id + "Secret", name);
  }

  /** No message repeats the URL, into which someone may have put a password. */
  private static String kindOf(String state, String url) {
    if (url.equalsIgnoreCase(StoreProviders.HOME)) {
      return StoreProviders.HOME;
    }
    if (!url.matches("[A-Za-z][A-Za-z0-9]*://[^\\s/?]+\\S*")) {
      throw wrong(state, "needs a URL with no spaces, such as cassandra://HOST/KEYSPACE.");
    }
    if (url.matches("[^/]*//[^/?]*@.*")) {
      throw wrong(state, "has a user or a password in its URL. Name a secret with ?secret=ARN.");
    }
    if (AMAZON_KEYSPACES.matcher(url).matches()) {
      throw wrong(
          state,
          "is Amazon Keyspaces, which rejects the consistency levels QUORUM and SERIAL. Keep the state in DynamoDB, or use Apache Cassandra.");
    }
    return StoreProviders.kindOf(URI.create(url.substring(0, url.indexOf(':')) + "://host"));
  }

  private static Set<String> withoutLogin(String url) {
    return Arrays.stream(url.split("[?&]", -1))
        .filter(part -> !part.startsWith("secret=") && !part.startsWith("user="))
        .collect(toSet());
  }

  private static Optional<String> option(String url, String name) {
    return Pattern.compile("[?&]" + name + "=([^&]+)")
        .matcher(url)
        .results()
        .map(found -> URLDecoder.decode(found.group(1).replace("+", "%2B"), UTF_8))
        .findFirst();
  }

  private static IllegalArgumentException wrong(String state, String why) {
    return new IllegalArgumentException("The store of '" + state + "' " + why);
  }
}
