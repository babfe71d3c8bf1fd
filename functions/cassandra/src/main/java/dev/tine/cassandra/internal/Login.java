package dev.tine.cassandra.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tine.internal.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * What a secret holds, as JSON: {@code {"username": "...", "password": "...", "ca": "..."}}.
 *
 * @param ca the certificates to trust, in PEM; if it is empty, those that Java trusts
 */
record Login(String username, String password, String ca) {
  static Login parse(String secret, String text) {
    JsonNode json;
    try {
      json = new ObjectMapper().readTree(text);
    } catch (JsonProcessingException quotesTheSecret) {
      throw malformed(secret);
    }
    if (!json.path("username").isTextual() || !json.path("password").isTextual()) {
      throw malformed(secret);
    }
    return new Login(
        json.path("username").asText(), json.path("password").asText(), json.path("ca").asText(""));
  }

  private static StoreException malformed(String secret) {
    return new StoreException(
        "The secret %s must be a JSON object with the texts \"username\" and \"password\"."
            .formatted(secret),
        null);
  }

  /** Returns a context that trusts the certificates of {@link #ca} and no others. */
  SSLContext trustingCa() {
    try {
      KeyStore trusted = KeyStore.getInstance("PKCS12");
      trusted.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(ca.getBytes(UTF_8)))) {
        trusted.setCertificateEntry("ca" + trusted.size(), certificate);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new StoreException(
          "The \"ca\" in Cassandra's secret must be certificates in PEM: " + e.getMessage(), e);
    }
  }

  /** Leaves the password out, so that it cannot reach a log. */
  @Override
  public String toString() {
    return username;
  }
}
