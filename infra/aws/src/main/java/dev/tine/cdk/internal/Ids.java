package dev.tine.cdk.internal;

import java.util.Locale;

/** Construct ids. Logical ids derive from them, so a change here replaces users' resources. */
final class Ids {
  private Ids() {}

  /** "Receipts" for {@code RECEIPTS}. */
  static String of(Enum<?> constant) {
    return constant.name().charAt(0) + constant.name().substring(1).toLowerCase(Locale.ROOT);
  }
}
