package dev.tine.internal.store;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Immutable files by name, such as those in an S3 bucket or an HDFS folder. {@link FileNames} says
 * what a name may be, and any other name is an {@link IllegalArgumentException}. No file's name may
 * also be the folder of another file.
 *
 * <p>Any thread may call. A call that cannot finish throws {@link StoreException}.
 */
public interface FileStore {
  /**
   * Stores a file, which is durable and whole when this returns. A reader never sees part of it. A
   * name is only ever given one content, but may be put more than once.
   */
  void put(String name, Bytes content);

  /**
   * Reads a whole file. Returns null only if the file is certainly absent: a missing bucket or a
   * failed request is a {@link StoreException}.
   */
  @Nullable Bytes get(String name);

  /** Like {@link #get(String)}, for one or more bytes that all lie within the file. */
  @Nullable Bytes get(String name, int from, int length);

  /**
   * Returns, in order, the full names of the files directly under a folder, whose name ends in a
   * slash. A folder that was never used has no files.
   */
  List<String> list(String folder);

  /** Deletes files, present or not. */
  void delete(Collection<String> names);
}
