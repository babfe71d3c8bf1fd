package dev.tine.internal.files;

import dev.tine.internal.TineException;
import dev.tine.internal.TineException.Kind;
import dev.tine.internal.store.Cell;

/**
 * A listed file is not in its store. Either the list has been replaced since it was read, or the
 * file is lost.
 */
public final class MissingFile extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String name;

  MissingFile(String name) {
    super(name, null, false, false);
    this.name = name;
  }

  /**
   * Whether a cell that was read after the file was missed still lists it, so that no clean-up can
   * have deleted it.
   */
  public boolean isListedIn(Cell cell) {
    return FileList.decode(cell.value()).files().containsKey(name)
        || FileList.decode(cell.prev()).files().containsKey(name);
  }

  /** The stop for a file that is lost. */
  public TineException lost(String state) {
    return new TineException(
        Kind.CONFLICT,
        ("The file %s of state '%s' is missing. Either the state is bound to another place than before, or the"
                + " file was deleted, or the tables were restored without the files of that time. Put the file back.")
            .formatted(name, state));
  }
}
