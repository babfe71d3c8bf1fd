package dev.tine.internal.runs;

import dev.tine.internal.store.ByteWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of several layers as one sequence of rows. A tournament finds the least key, and a
 * key's changes are joined in their stored form, in the order of the layers.
 */
final class MergedBlocks implements Rows {
  private record Front(Slices source, int age, RowCursor cursor) {}

  /** Node n holds the lesser of nodes 2n and 2n + 1. The second half are the layers themselves. */
  private final Front[] tree;

  /** Those at the end of a block. They move on when another row is asked for, as that may read. */
  private final List<Front> waiting = new ArrayList<>();

  private final RowCursor first = new RowCursor();
  private final ByteWriter changes = new ByteWriter();

  /** Takes the layers, oldest first. */
  MergedBlocks(List<Slices> sources) {
    int count = Math.max(1, sources.size());
    tree = new Front[2 * count];
    Arrays.fill(tree, new Front(Slices.NONE, 0, new RowCursor()));
    for (int age = 0; age < sources.size(); age++) {
      tree[count + age] = new Front(sources.get(age), age, new RowCursor());
      refill(tree[count + age]);
    }
  }

  @Override
  public @Nullable Row next() {
    for (int i = 0; i < waiting.size(); i++) {
      refill(waiting.get(i));
    }
    waiting.clear();
    if (!tree[1].cursor().isAtRow()) {
      return null;
    }
    first.copy(tree[1].cursor());
    advance(tree[1]);
    if (first.compare(tree[1].cursor()) != 0) {
      return new Row(first.key(), first.changes());
    }
    changes.clear();
    first.copyChanges(changes);
    do {
      tree[1].cursor().copyChanges(changes);
      advance(tree[1]);
    } while (first.compare(tree[1].cursor()) == 0);
    return new Row(first.key(), new StoredChanges(changes.toByteArray()));
  }

  private void advance(Front front) {
    front.cursor().advance();
    if (!front.cursor().isAtRow()) {
      waiting.add(front);
    }
    replay(front);
  }

  private void refill(Front front) {
    while (!front.cursor().isAtRow()) {
      Slices.Slice slice = front.source().next();
      if (slice == null) {
        return;
      }
      front.cursor().start(slice);
    }
    replay(front);
  }

  private void replay(Front moved) {
    Front least = moved;
    for (int node = tree.length / 2 + moved.age(); node > 1; node /= 2) {
      Front rival = tree[node ^ 1];
      int order = rival.cursor().compare(least.cursor());
      least = order < 0 || (order == 0 && rival.age() < least.age()) ? rival : least;
      tree[node / 2] = least;
    }
  }
}
