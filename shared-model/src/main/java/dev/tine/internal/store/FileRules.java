package dev.tine.internal.store;

/**
 * The sizes by which a state in files is merged, cut and limited.
 *
 * @param fanIn how many layers of one level are merged into one of the next
 * @param cleanUpEvery the txids from one clean-up to the next. Each lists the lane's folder, which
 *     costs as much as writing a file
 * @param snapshotAfter the bytes of changes from which a snapshot does not wait for the next merge
 * @param fileBytes the size past which a layer goes on in another file
 * @param laneBytes the most that one lane's files of one state may hold
 * @param cacheBytes roughly the most that a process keeps in memory of all lanes and states
 */
public record FileRules(
    int fanIn,
    int cleanUpEvery,
    long snapshotAfter,
    int fileBytes,
    long laneBytes,
    long cacheBytes) {
  /** The rules that ship. A file is small enough to be written well within a lease. */
  public static FileRules forHeap(long heapBytes) {
    return new FileRules(16, 32, 4 << 20, 8 << 20, heapBytes / 6, heapBytes / 3);
  }
}
