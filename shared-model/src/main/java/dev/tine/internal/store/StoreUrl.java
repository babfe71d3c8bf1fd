package dev.tine.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The parts of a store's URL, for its driver. Whatever is wrong with them is an {@link
 * IllegalArgumentException} that shows the right form.
 */
public final class StoreUrl {
  private static final Pattern SERVER =
      Pattern.compile("([A-Za-z0-9_.-]+|\\[[0-9A-Fa-f:.]+])(?::([0-9]{1,5}))?");

  private final URI url;
  private final String form;
  private final Map<String, String> options = new HashMap<>();

  /** A host and a port. */
  public record Server(String host, int port) {
    @Override
    public String toString() {
      return host + ":" + port;
    }
  }

  /**
   * Checks what all URLs have in common.
   *
   * @param form the right form of the URL, for messages
   * @param allowed the names of the options that may follow a question mark
   */
  public StoreUrl(URI url, String form, List<String> allowed) {
    this.url = url;
    this.form = form;
    if (url.getRawAuthority() == null) {
      throw wrong("It has nothing between '//' and its path.");
    }
    if (url.getRawAuthority().contains("@")) {
      throw wrong("It must not hold a user or a password.");
    }
    if (url.getRawFragment() != null) {
      throw wrong("It must not hold '#'.");
    }
    if (url.getRawQuery() != null) {
      for (String option : url.getRawQuery().split("&", -1)) {
        addOption(option.split("=", 2), allowed);
      }
    }
  }

  private void addOption(String[] option, List<String> allowed) {
    if (!allowed.contains(option[0])) {
      throw wrong(
          "It has the unknown option '%s'. The options are: %s."
              .formatted(option[0], allowed.isEmpty() ? "none" : String.join(", ", allowed)));
    }
    if (option.length < 2 || option[1].isEmpty() || options.containsKey(option[0])) {
      throw wrong("Its option '" + option[0] + "' needs exactly one value.");
    }
    // The name of a secret may hold a plus sign, which is a space only in forms.
    options.put(option[0], URLDecoder.decode(option[1].replace("+", "%2B"), UTF_8));
  }

  /** All that stands between the two slashes and the path. */
  public String authority() {
    return url.getRawAuthority();
  }

  /** The servers, which commas separate, in the order given. */
  public List<Server> servers(int defaultPort) {
    List<Server> servers = new ArrayList<>();
    for (String text : authority().split(",", -1)) {
      Matcher parts = SERVER.matcher(text);
      if (!parts.matches()) {
        throw wrong("'" + text + "' is not a host, or a host and a port.");
      }
      int port = parts.group(2) == null ? defaultPort : Integer.parseInt(parts.group(2));
      if (port < 1 || port > 65_535) {
        throw wrong("There is no port " + port + ".");
      }
      Server server = new Server(parts.group(1).toLowerCase(Locale.ROOT), port);
      if (servers.contains(server)) {
        throw wrong("It lists " + server + " twice.");
      }
      servers.add(server);
    }
    return List.copyOf(servers);
  }

  /** The path without a slash at either end. It may be empty. */
  public String path() {
    return Objects.requireNonNullElse(url.getPath(), "").replaceAll("^/|/$", "");
  }

  /** The path as the name of a folder, which ends in a slash, or else the empty text. */
  public String folder() {
    if (!path().isEmpty() && !FileNames.isFile(path())) {
      throw wrong("Its folders may be named with ASCII letters, digits, '-', '_' and '.' alone.");
    }
    return path().isEmpty() ? "" : path() + "/";
  }

  public Optional<String> option(String name) {
    return Optional.ofNullable(options.get(name));
  }

  /** An option that is {@code true} or {@code false}. */
  public boolean flag(String name, boolean otherwise) {
    return switch (option(name).orElse(Boolean.toString(otherwise))) {
      case "true" -> true;
      case "false" -> false;
      default -> throw wrong("Its option '" + name + "' must be true or false.");
    };
  }

  /** An option that is the URL of an HTTP server. */
  public Optional<URI> endpoint(String name) {
    Optional<String> text = option(name);
    if (text.isPresent() && !text.get().matches("https?://" + SERVER.pattern() + "/?")) {
      throw wrong("Its option '" + name + "' must be like http://HOST:PORT.");
    }
    return text.map(URI::create);
  }

  /** Says what is wrong. It does not repeat the URL, into which someone may have put a password. */
  public IllegalArgumentException wrong(String why) {
    return new IllegalArgumentException(
        "The store's URL is wrong. %s Its form is %s".formatted(why, form));
  }
}
