package dev.tine.upgrade.internal;

import dev.tine.internal.store.Bytes;
import java.util.Optional;

/** A part of the old data, which is read a page at a time. */
interface Source {
  /**
   * Fills a page.
   *
   * @param cursor as the call before has returned it, or empty at the start
   * @return where to go on, or nothing at the end
   */
  Optional<Bytes> read(Bytes cursor, Page page);
}
