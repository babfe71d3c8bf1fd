package dev.tine.internal.store;

/**
 * The names that mean the same in every {@link FileStore}. A name is one or more parts joined by
 * slashes. A part is made of ASCII letters, digits, {@code -}, {@code _} and {@code .}, is at most
 * {@value #LONGEST_PART} characters long, and does not start with a dot.
 */
public final class FileNames {
  /** HDFS allows 255 characters in a part, and its driver needs some for temporary names. */
  public static final int LONGEST_PART = 200;

  private FileNames() {}

  /** Returns the name of a file, or throws {@link IllegalArgumentException} if it is not one. */
  public static String file(String name) {
    if (!isFile(name)) {
      throw new IllegalArgumentException(
          ("'%s' is not a file name. Each part between slashes must be 1 to %d ASCII letters,"
                  + " digits, '-', '_' or '.', and must not start with a dot.")
              .formatted(name, LONGEST_PART));
    }
    return name;
  }

  /** Returns the name of a folder, which is like that of a file and then a slash. */
  public static String folder(String name) {
    if (!name.endsWith("/")) {
      throw new IllegalArgumentException("The folder '" + name + "' must end in a slash.");
    }
    file(name.substring(0, name.length() - 1));
    return name;
  }

  /** Returns whether this could be the name of a file. */
  public static boolean isFile(String name) {
    for (String part : name.split("/", -1)) {
      if (part.isEmpty()
          || part.length() > LONGEST_PART
          || part.startsWith(".")
          || !part.chars().allMatch(FileNames::isAllowed)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isAllowed(int c) {
    return (c < 0x80 && Character.isLetterOrDigit(c)) || c == '-' || c == '_' || c == '.';
  }
}
