package dev.tine.cassandra.internal;

import static java.util.stream.Collectors.joining;

import dev.tine.internal.store.StoreUrl;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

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

  static Options of(URI url) {
    StoreUrl parts =
        new StoreUrl(
            url,
            FORM,
            List.of("secret", "tls", "datacenter", "secretsEndpoint", "checkDurability"));
    if (!parts.path().matches("[A-Za-z][A-Za-z0-9_]{0,47}")) {
      throw parts.wrong("Its path must be a keyspace: up to 48 letters, digits or '_'.");
    }
    return new Options(
        parts.servers(9042),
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
