package dev.tine.local.internal.stack;

import dev.tine.definition.internal.StoreBindings;
import dev.tine.emulators.internal.servers.StoreServer;
import dev.tine.internal.store.StoreProviders;
import java.net.URI;
import java.util.Locale;

/** The store that one state is bound to. */
public sealed interface StoreChoice {
  String state();

  /** The kind of store, such as {@code s3}. */
  String kind();

  /** In cells of the stack's own table. */
  record Home(String state) implements StoreChoice {
    @Override
    public String kind() {
      return StoreProviders.HOME;
    }
  }

  /** In a server that the stack starts. States of one kind share it. */
  record Started(String state, String kind) implements StoreChoice {}

  /** In a server that is running already. */
  record Running(String state, String kind, URI url) implements StoreChoice {}

  /**
   * Reads {@code STATE=KIND} or {@code STATE=URL}.
   *
   * @throws IllegalArgumentException if it is neither; the message does not repeat a URL, which
   *     might hold a password
   */
  static StoreChoice parse(String text) {
    String[] parts = text.split("=", 2);
    if (parts.length < 2 || !parts[0].strip().matches("[\\w-]+") || parts[1].isBlank()) {
      throw new IllegalArgumentException("It takes STATE=KIND or STATE=URL, as in counts=s3.");
    }
    String state = parts[0].strip();
    String place = parts[1].strip();
    return place.matches("\\w+") ? named(state, place) : running(state, place);
  }

  private static StoreChoice named(String state, String name) {
    String kind = name.toLowerCase(Locale.ROOT);
    if (kind.equals(StoreProviders.HOME)) {
      return new Home(state);
    }
    if (!StoreServer.KINDS.contains(kind)) {
      throw new IllegalArgumentException(
          "There is no kind of store named '%s'. The kinds are: %s, %s."
              .formatted(name, StoreProviders.HOME, String.join(", ", StoreServer.KINDS)));
    }
    return new Started(state, kind);
  }

  private static Running running(String state, String text) {
    URI url = StoreBindings.url(state, text);
    String kind = StoreProviders.kindOf(url);
    String options = "&" + url.getRawQuery();
    if (kind.equals("s3") && !options.contains("&endpoint=")) {
      throw outOfReach("S3", "endpoint");
    }
    if (options.contains("&secret=") && !options.contains("&secretsEndpoint=")) {
      throw outOfReach("Secrets Manager", "secretsEndpoint");
    }
    return new Running(state, kind, url);
  }

  private static IllegalArgumentException outOfReach(String service, String option) {
    return new IllegalArgumentException(
        "Local functions have no AWS account, so they cannot use Amazon's %s. Name a server of your own with %s=http://HOST:PORT in the URL."
            .formatted(service, option));
  }
}
