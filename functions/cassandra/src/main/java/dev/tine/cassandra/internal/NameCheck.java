package dev.tine.cassandra.internal;

import com.datastax.oss.driver.api.core.metadata.EndPoint;
import com.datastax.oss.driver.api.core.ssl.SslEngineFactory;
import dev.tine.internal.store.StoreUrl;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

/**
 * Checks a node's certificate against the host as the URL gives it, or against the node's address
 * if the URL does not list it. The Java driver knows most nodes by address alone, and by default
 * checks whatever name reverse DNS gives for that.
 */
final class NameCheck implements SslEngineFactory {
  private final SSLContext trust;
  private final Map<InetAddress, String> listed = new HashMap<>();

  NameCheck(SSLContext trust, List<StoreUrl.Server> servers) {
    this.trust = trust;
    for (StoreUrl.Server server : servers) {
      addressesOf(server.host()).forEach(address -> listed.putIfAbsent(address, server.host()));
    }
  }

  private static List<InetAddress> addressesOf(String host) {
    try {
      return List.of(InetAddress.getAllByName(host));
    } catch (UnknownHostException anotherNodeMayAnswer) {
      return List.of();
    }
  }

  @Override
  public SSLEngine newSslEngine(EndPoint endPoint) {
    InetSocketAddress node = (InetSocketAddress) endPoint.resolve();
    String host =
        node.isUnresolved()
            ? node.getHostString()
            : listed.getOrDefault(node.getAddress(), node.getAddress().getHostAddress());
    SSLEngine engine = trust.createSSLEngine(host, node.getPort());
    engine.setUseClientMode(true);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    engine.setSSLParameters(parameters);
    return engine;
  }

  @Override
  public void close() {}
}
