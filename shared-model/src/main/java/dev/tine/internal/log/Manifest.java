package dev.tine.internal.log;

import dev.tine.internal.runs.FileRef;
import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Store;
import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;

/**
 * Says how far the log has been folded, and into which runs. Checkpoints, compactions and clean-up
 * replace it, on condition of its version. A commit never writes it.
 *
 * @param id random, and the same for the log's whole life. It keeps the files of two logs apart.
 * @param closed why the log is not in use yet, or ""
 * @param folded the runs hold every txid up to this one, and the tail is all that follows
 * @param foldedBytes the bytes of all segments up to there
 * @param purges how often data has been removed from files. A reader must not use an older count.
 * @param body the file that holds the manifest, if it is too large for its item
 */
public record Manifest(
    long version,
    long id,
    String closed,
    long folded,
    long foldedBytes,
    long purges,
    SortedMap<String, Tree> trees,
    Garbage garbage,
    Optional<FileRef> body) {
  public static final Manifest ABSENT =
      new Manifest(
          Store.Put.ABSENT,
          0,
          "",
          0,
          0,
          0,
          Collections.emptySortedMap(),
          Garbage.NONE,
          Optional.empty());

  public static Manifest decode(long version, byte[] bytes, Optional<FileRef> body) {
    ByteReader in = new ByteReader(bytes);
    return new Manifest(
        version,
        in.number(),
        in.text(),
        in.number(),
        in.number(),
        in.number(),
        in.map(Tree::read),
        Garbage.read(in),
        body);
  }

  byte[] encode() {
    ByteWriter out = new ByteWriter().number(id).text(closed);
    out.number(folded).number(foldedBytes).number(purges).map(trees, Tree::write);
    garbage.write(out);
    return out.toByteArray();
  }

  public boolean exists() {
    return version != Store.Put.ABSENT;
  }

  public Tree tree(String name) {
    return trees.getOrDefault(name, Tree.EMPTY);
  }

  /** Whether all its cells have got as far as they had in an earlier manifest, and no further. */
  boolean hasDrainsOf(Manifest earlier) {
    return trees.entrySet().stream()
        .allMatch(
            tree -> tree.getValue().drain().done() == earlier.tree(tree.getKey()).drain().done());
  }

  /** The last txid that any base is known to hold. A snapshot must be of this one or a later. */
  long reached() {
    long reached = folded;
    for (Tree tree : trees.values()) {
      reached = Math.max(reached, Math.max(tree.drain().done(), tree.drain().begun()));
    }
    return reached;
  }
}
