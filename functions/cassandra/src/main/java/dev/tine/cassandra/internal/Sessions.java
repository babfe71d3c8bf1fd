package dev.tine.cassandra.internal;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.config.OptionsMap;
import com.datastax.oss.driver.api.core.config.TypedDriverOption;
import dev.tine.internal.store.StoreException;
import java.net.InetSocketAddress;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** Opens the Java driver's sessions, set up for a function that is small and often frozen. */
final class Sessions {
  private static final Duration TIMEOUT = Duration.ofSeconds(6);

  private Sessions() {}

  /** Connects. The secret is read each time, so a rotated password is picked up. */
  static CqlSession open(Options options) {
    CqlSessionBuilder builder =
        CqlSession.builder().withConfigLoader(DriverConfigLoader.fromMap(settings(options)));
    options
        .servers()
        .forEach(
            server -> builder.addContactPoint(new InetSocketAddress(server.host(), server.port())));
    options.datacenter().ifPresent(builder::withLocalDatacenter);
    Optional<Login> login =
        options
            .secret()
            .map(secret -> Login.parse(secret, Secrets.read(secret, options.secretsEndpoint())));
    login.ifPresent(as -> builder.withAuthCredentials(as.username(), as.password()));
    if (options.tls()) {
      SSLContext trust =
          login
              .filter(as -> !as.ca().isEmpty())
              .map(Login::trustingCa)
              .orElseGet(Sessions::javaTrust);
      builder.withSslEngineFactory(new NameCheck(trust, options.servers()));
    }
    return builder.build();
  }

  private static SSLContext javaTrust() {
    try {
      return SSLContext.getDefault();
    } catch (NoSuchAlgorithmException e) {
      throw new StoreException("This Java runtime has no TLS.", e);
    }
  }

  private static OptionsMap settings(Options options) {
    OptionsMap settings = OptionsMap.driverDefaults();
    settings.put(TypedDriverOption.REQUEST_TIMEOUT, TIMEOUT);
    // Not the LOCAL_ levels: they would let functions in two data centres both win one race.
    settings.put(TypedDriverOption.REQUEST_CONSISTENCY, "QUORUM");
    settings.put(TypedDriverOption.REQUEST_SERIAL_CONSISTENCY, "SERIAL");
    settings.put(TypedDriverOption.REQUEST_PAGE_SIZE, 100);
    settings.put(TypedDriverOption.LOAD_BALANCING_POLICY_CLASS, "DcInferringLoadBalancingPolicy");
    settings.put(
        TypedDriverOption.METADATA_SCHEMA_REFRESHED_KEYSPACES, List.of(options.keyspace()));
    settings.put(TypedDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, TIMEOUT);
    settings.put(TypedDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMillis(10));
    settings.put(TypedDriverOption.RECONNECTION_MAX_DELAY, Duration.ofSeconds(5));
    settings.put(TypedDriverOption.TIMESTAMP_GENERATOR_FORCE_JAVA_CLOCK, true);
    settings.put(TypedDriverOption.NETTY_DAEMON, true);
    settings.put(TypedDriverOption.NETTY_IO_SIZE, 1);
    settings.put(TypedDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0);
    settings.put(TypedDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0);
    return settings;
  }
}
