package dev.tine.cassandra.internal;

import com.datastax.oss.driver.api.core.CqlSession;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tine.emulators.internal.Programs;
import dev.tine.emulators.internal.servers.StoreServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Cassandra with TLS, passwords and roles, and a stand-in for Secrets Manager that holds them. */
final class SecureCassandra implements AutoCloseable {
  /** Stands for the default of 100,000, and is still more than the rows of one read. */
  static final int MOST_TOMBSTONES = 120;

  private static final ObjectMapper JSON = new ObjectMapper();

  final StoreServer server;
  private final String certificate;
  private final HttpServer secretsManager;
  private final Map<String, String> secrets = new ConcurrentHashMap<>();
  private final List<CassandraStore> stores = new ArrayList<>();

  SecureCassandra(Path data) throws IOException {
    keytool(data, "-genkeypair -keyalg EC -dname CN=tine -ext san=ip:127.0.0.1");
    keytool(data, "-exportcert -rfc -file node.pem");
    certificate = Files.readString(data.resolve("node.pem"));
    server =
        StoreServer.start(
            "cassandra",
            data,
            List.of(
                "authenticator: PasswordAuthenticator",
                "authorizer: CassandraAuthorizer",
                "credentials_validity: 0ms",
                "tombstone_warn_threshold: " + MOST_TOMBSTONES,
                "tombstone_failure_threshold: " + MOST_TOMBSTONES,
                "client_encryption_options: {enabled: true, optional: false, keystore: node.p12, keystore_password: for-tests}"));
    secretsManager =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    secretsManager.createContext("/", this::getSecretValue);
    secretsManager.start();
    setSecret("admin", "cassandra", "cassandra");
  }

  private static void keytool(Path folder, String arguments) throws IOException {
    List<String> command =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool"));
    command.addAll(
        List.of(
            (arguments + " -alias node -keystore node.p12 -storepass for-tests").split(" ", -1)));
    Programs.run(folder, command, "keytool failed.");
  }

  private void getSecretValue(HttpExchange exchange) throws IOException {
    if (!exchange
            .getRequestHeaders()
            .getFirst("Authorization")
            .contains("/us-east-1/secretsmanager/aws4_request")
        || !exchange
            .getRequestHeaders()
            .getFirst("X-Amz-Target")
            .equals("secretsmanager.GetSecretValue")) {
      throw new IOException("This is not a signed request for a secret's value.");
    }
    String secret = secrets.get(JSON.readTree(exchange.getRequestBody()).path("SecretId").asText());
    byte[] reply =
        JSON.writeValueAsBytes(
            secret == null
                ? Map.of("__type", "ResourceNotFoundException", "Message", "No such secret.")
                : Map.of("SecretString", secret));
    exchange.sendResponseHeaders(secret == null ? 400 : 200, reply.length);
    exchange.getResponseBody().write(reply);
    exchange.close();
  }

  void setSecret(String name, String username, String password) throws IOException {
    setSecret(
        name,
        JSON.writeValueAsString(
            Map.of("username", username, "password", password, "ca", certificate)));
  }

  void setSecret(String name, String text) {
    secrets.put(name, text);
  }

  /** Opens a keyspace with a secret, after whose name further options may follow. */
  CassandraStore open(String keyspace, String secret) {
    return openAt("127.0.0.1", keyspace, secret);
  }

  CassandraStore openAt(String host, String keyspace, String secret) {
    stores.add((CassandraStore) new CassandraProvider().open(url(host, keyspace, secret)).store());
    return stores.get(stores.size() - 1);
  }

  CqlSession asAdmin() {
    return Sessions.open(Options.of(url("127.0.0.1", "tine", "admin")));
  }

  private URI url(String host, String keyspace, String secret) {
    return URI.create(
        "cassandra://%s:%d/%s?secretsEndpoint=http://127.0.0.1:%d&secret=%s"
            .formatted(
                host, server.port(), keyspace, secretsManager.getAddress().getPort(), secret));
  }

  @Override
  public void close() {
    stores.forEach(CassandraStore::close);
    secretsManager.stop(0);
    server.close();
  }
}
