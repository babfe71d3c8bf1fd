package dev.tine.internal.store;

/** Where a deploy has bound a state. */
public sealed interface Backing {
  /** The kind of store, such as {@code cassandra} or {@code s3}, which the manifest records. */
  String kind();

  /** Opaque cells in the state table, for a state that would otherwise be in runs. */
  record Home() implements Backing {
    @Override
    public String kind() {
      return "dynamodb";
    }
  }

  /**
   * A store that holds the state's cells. It may also be an {@link OrderedStore} or a {@link
   * MarkableStore}, or both.
   */
  record Cells(String kind, Store store) implements Backing {}

  /** A store that holds the state's runs. */
  record Files(String kind, FileStore files) implements Backing {}
}
