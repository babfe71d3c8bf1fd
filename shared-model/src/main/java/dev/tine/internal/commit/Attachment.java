package dev.tine.internal.commit;

/** Data outside the store that a write set's cells refer to, such as a file. */
public interface Attachment {
  /**
   * Stores the data durably, before any cell of the txid is written. If the txid fails, it is only
   * garbage.
   */
  void write();

  /** How much of its greatest size the data that it is part of has reached, in percent. */
  int percentFull();

  /** Tidies up after the commit. It may never be called. */
  void committed();
}
