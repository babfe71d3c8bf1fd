package dev.tine.internal.store;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.ServiceLoader;

/** The drivers that an app carries, chosen by the scheme of a store's URL. */
public final class StoreProviders {
  /** Stands in the place of a URL for cells in the state table, and is their kind. */
  public static final String HOME = new Backing.Home().kind();

  private final List<StoreProvider> providers;

  public StoreProviders(List<StoreProvider> providers) {
    this.providers = List.copyOf(providers);
  }

  /** Finds the drivers on the class path. */
  public static StoreProviders installed() {
    List<StoreProvider> found = new ArrayList<>();
    ServiceLoader.load(StoreProvider.class).forEach(found::add);
    return new StoreProviders(found);
  }

  /**
   * Returns the kind of store that a URL names, whether or not the app has its driver.
   *
   * @throws IllegalArgumentException if Tine has no driver for the URL's scheme
   */
  public static String kindOf(URI url) {
    if (isHome(url)) {
      return HOME;
    }
    return switch (scheme(url)) {
      case "cassandra" -> "cassandra";
      case "memcached" -> "memcached";
      case "s3" -> "s3";
      case "webhdfs", "swebhdfs" -> "hdfs";
      default ->
          throw new IllegalArgumentException(
              "A store's URL must start with cassandra://, memcached://, s3://, webhdfs:// or"
                  + " swebhdfs://, or be the word dynamodb, but this one has "
                  + (url.getScheme() == null ? "no scheme." : "'" + url.getScheme() + ":'."));
    };
  }

  /**
   * Opens the store at a URL, without connecting to it yet.
   *
   * @throws IllegalArgumentException if the URL is wrong, or the app lacks its driver
   */
  public Backing open(URI url) {
    if (isHome(url)) {
      return new Backing.Home();
    }
    for (StoreProvider provider : providers) {
      if (provider.schemes().contains(scheme(url))) {
        return provider.open(url);
      }
    }
    throw noDriver(kindOf(url));
  }

  /** The kinds of store that there are drivers for, in order. */
  public List<String> kinds() {
    return providers.stream().map(StoreProvider::kind).sorted().toList();
  }

  /** Tells the author of an app how to add the driver for a kind of store. */
  public static IllegalArgumentException noDriver(String kind) {
    return new IllegalArgumentException(
        "This app has no driver for %s. Add the dependency dev.tine:tine-%s to its pom.xml."
            .formatted(kind, kind));
  }

  private static boolean isHome(URI url) {
    return url.toString().equalsIgnoreCase(HOME);
  }

  private static String scheme(URI url) {
    return Objects.requireNonNullElse(url.getScheme(), "").toLowerCase(Locale.ROOT);
  }
}
