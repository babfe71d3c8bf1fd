package dev.tine.internal.store;

import java.net.URI;
import java.util.Set;

/**
 * The driver for one kind of store. A driver's module lists its provider in {@code
 * META-INF/services}, where {@link StoreProviders} finds it.
 */
public interface StoreProvider {
  /** The kind of store, such as {@code cassandra}. */
  String kind();

  /** The schemes of the URLs that this driver opens, in lower case. */
  Set<String> schemes();

  /**
   * Opens the store at a URL, without connecting to it yet. A URL holds no password. A driver signs
   * its requests to AWS with the function's own credentials, and reads any password from the secret
   * that the URL names.
   *
   * @throws IllegalArgumentException if the URL is wrong; the message gives the right form
   */
  Backing open(URI url);
}
