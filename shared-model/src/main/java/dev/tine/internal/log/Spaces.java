package dev.tine.internal.log;

import dev.tine.internal.runs.Keys;

/**
 * What the name of a key space tells the log. Spaces whose names start with the same small letter
 * share a tree of runs, and one that starts with a capital has a tree to itself.
 */
public final class Spaces {
  /** Leads the name of a space whose base is cells. Its runs hold only what waits for them. */
  public static final String CELLS = "C";

  /** Leads the name of a space whose runs lie in a store of its own. */
  public static final String BOUND = "F";

  /** Leads the name of a space whose keys start with a time, and go on with whom they are about. */
  public static final String TIMED = "i";

  /** Leads the name of a space of the history. */
  public static final String HISTORY = "h";

  /** Leads the name of a space of a state in the stack's own runs. */
  public static final String STATES = "s";

  private Spaces() {}

  public static String tree(String space) {
    return Character.isUpperCase(space.charAt(0)) ? space : space.substring(0, 1);
  }

  public static boolean isCells(String spaceOrTree) {
    return spaceOrTree.startsWith(CELLS);
  }

  static boolean isBound(String spaceOrTree) {
    return spaceOrTree.startsWith(BOUND);
  }

  /** Whether a tree can be read as of a txid that a checkpoint has passed. */
  static boolean keepsPast(String tree) {
    return tree.equals(STATES) || isBound(tree);
  }

  /** Whether a tree's keys are seldom written twice, so that merging its runs saves no room. */
  public static boolean onlyGrows(String tree) {
    return tree.equals(HISTORY) || tree.equals(TIMED);
  }

  /** The part of a key that summaries go by. */
  static String group(String key) {
    return Keys.part(key, key.startsWith(TIMED) ? 1 : 0);
  }
}
