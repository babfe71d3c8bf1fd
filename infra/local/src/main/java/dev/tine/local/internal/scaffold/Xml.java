package dev.tine.local.internal.scaffold;

/** Puts a user's text in a POM. */
public final class Xml {
  private Xml() {}

  public static String element(String name, Object text) {
    String escaped =
        text.toString().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    return "<" + name + ">" + escaped + "</" + name + ">";
  }
}
