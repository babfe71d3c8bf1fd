package dev.tine.cassandra.internal;

import static java.util.stream.Collectors.joining;

import dev.tine.internal.store.StoreUrl;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a Cassandra URL says.
 *
 * @param servers the nodes to ask about the rest of the cluster
 * @param datacenter whose nodes coordinate requests; by default that of the listed nodes
 * @param secret the name or ARN of a secret in Secrets Manager that holds a {@link Login}
 * @param secretsEndpoint a Secrets Manager other than the region's, such as a VPC endpoint
 * @param tls whether to encrypt, which is the default where there is a secret
 * @param checkDurability whether to refuse a keyspace that can lose acknowledged writes
 */
record Options(
    List<StoreUrl.Server> servers,
    String keyspace,
    Optional<String> datacenter,
    Optional<String> secret,
    Optional<URI> secretsEndpoint,
    boolean tls,
    boolean checkDurability) {
  private static final String FORM =
      "cassandra://HOST[:PORT][,HOST[:PORT]...]/KEYSPACE[?secret=ARN&tls=true&datacenter=NAME]";

  /** The public, FIPS, dual-stack and VPC endpoints. Its certificates allow no other name. */
  private static final Pattern AMAZON_KEYSPACES =
      Pattern.compile(
          "(?i)(.+\\.)?cassandra(-fips)?\\.[a-z-]+-[0-9]+\\.(vpce\\.)?(amazonaws\\.com(\\.cn)?|api\\.aws)\\.?");

  static Options of(URI url) {
    StoreUrl parts =
        new StoreUrl(
            url,
            FORM,
            List.of("secret", "tls", "datacenter", "secretsEndpoint", "checkDurability"));
    if (!parts.path().matches("[A-Za-z][A-Za-z0-9_]{0,47}")) {
      throw parts.wrong("Its path must be a keyspace: up to 48 letters, digits or '_'.");
    }
    List<StoreUrl.Server> servers = parts.servers(9042);
    if (servers.stream().anyMatch(server -> AMAZON_KEYSPACES.matcher(server.host()).matches())) {
      throw parts.wrong(
          "Amazon Keyspaces is not supported: it rejects the consistency levels QUORUM and SERIAL,"
              + " which exact counts need. Keep the state in DynamoDB, or use Apache Cassandra.");
    }
    return new Options(
        servers,
        // CQL reads a name that is not quoted in lower case.
        parts.path().toLowerCase(Locale.ROOT),
        parts.option("datacenter"),
        parts.option("secret"),
        parts.endpoint("secretsEndpoint"),
        parts.flag("tls", parts.option("secret").isPresent()),
        parts.flag("checkDurability", true));
  }

  /** Names the cluster and the keyspace, for messages. */
  String describe() {
    return "Cassandra at %s (keyspace %s)"
        .formatted(servers.stream().map(StoreUrl.Server::toString).collect(joining(",")), keyspace);
  }
}
