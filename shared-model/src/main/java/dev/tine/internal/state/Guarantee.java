package dev.tine.internal.state;

/** Trident's three kinds of source. */
public enum Guarantee {
  NON_TRANSACTIONAL("non-transactional"),
  TRANSACTIONAL("transactional"),
  OPAQUE("opaque");

  private final String label;

  Guarantee(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
