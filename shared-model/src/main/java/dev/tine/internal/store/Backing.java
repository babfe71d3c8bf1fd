package dev.tine.internal.store;

/** Where a state's values are kept, when they are not in the table that holds the heads. */
public sealed interface Backing {
  /** The kind of store, such as {@code cassandra} or {@code s3}, which the manifest records. */
  String kind();

  /**
   * A store that holds the state's cells. It may also be an {@link OrderedStore} or a {@link
   * MarkableStore}, or both.
   */
  record Cells(String kind, Store store) implements Backing {}

  /** Files that back a state which is held in memory. */
  record Files(String kind, FileStore files) implements Backing {}
}
