package dev.tine.internal.log;

/**
 * The sizes by which the log works. {@link #SHIPPED} is what runs; tests also use small ones, so
 * that a few records reach every path. The first three are part of the stored format.
 *
 * @param slots how many entries the ring holds
 * @param lag a segment may commit at most this many txids after its stamp
 * @param folderTxids files whose stamps lie in one span of this many txids share a folder
 * @param checkpointEntries a checkpoint is due after so many entries
 * @param checkpointBytes or after so many bytes of segments
 * @param backlogBytes with a tail of this size, commits wait for a checkpoint
 * @param itemBytes a segment or a run up to this size is kept in the table, and not in the bucket
 * @param blockBytes the size of a block before it is compressed
 * @param fileBytes the size past which a run goes on in another file
 * @param fanIn how many runs of like size are merged at least
 * @param graceMillis how long a replaced run stays, for readers and exports that have begun
 */
public record Tuning(
    int slots,
    int lag,
    int folderTxids,
    int checkpointEntries,
    long checkpointBytes,
    long backlogBytes,
    int itemBytes,
    int blockBytes,
    int fileBytes,
    int fanIn,
    long graceMillis) {
  public static final Tuning SHIPPED =
      new Tuning(1024, 256, 256, 64, 8 << 20, 32 << 20, 8 << 10, 32 << 10, 8 << 20, 4, 3_600_000);

  /** How many files make a list. */
  int listedFiles() {
    return fanIn * fanIn;
  }

  /**
   * How many of a tree's runs are merged at least. Where that saves no room it can wait, and
   * longest in the history, which no batch reads.
   */
  public int fanIn(String tree) {
    return tree.equals(Spaces.HISTORY) ? fanIn * fanIn : Spaces.onlyGrows(tree) ? 2 * fanIn : fanIn;
  }
}
