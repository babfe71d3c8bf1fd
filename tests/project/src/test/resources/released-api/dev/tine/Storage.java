package dev.tine;

public final class Storage {
  public static dev.tine.Storage opaque() { throw null; }
  public static dev.tine.Storage packed(int arg0) { throw null; }
  public static dev.tine.Storage spread(int arg0) { throw null; }
  public static dev.tine.Storage spreadIfNew(int arg0) { throw null; }
  public static dev.tine.Storage transactional() { throw null; }
  public static dev.tine.Storage nonTransactional() { throw null; }
  Storage() { }
}
