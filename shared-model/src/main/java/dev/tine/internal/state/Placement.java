package dev.tine.internal.state;

import java.util.Arrays;

/** How a topology asks for a state's values to be kept: in runs, or in cells of some kind. */
public enum Placement {
  RUNS("runs"),
  OPAQUE("opaque"),
  TRANSACTIONAL("transactional"),
  NON_TRANSACTIONAL("non-transactional");

  private final String label;

  Placement(String label) {
    this.label = label;
  }

  /** The name that the catalog and the topology's description give it. */
  public String label() {
    return label;
  }

  public static Placement labelled(String label) {
    return Arrays.stream(values()).filter(one -> one.label.equals(label)).findFirst().orElseThrow();
  }
}
