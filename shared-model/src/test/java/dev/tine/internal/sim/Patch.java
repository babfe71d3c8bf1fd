package dev.tine.internal.sim;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A change to the engine's source, which is never written to disk.
 *
 * @param file a class's path under dev/tine/internal
 * @param old an expression or a statement, in which a space stands for any white space. If it needs
 *     the text around it to be found, it stands between double square brackets.
 */
record Patch(String file, String old, String replacement) {
  static final Path ROOT = Path.of("src/main/java/dev/tine/internal");

  /** The class whose one field names the breach that is in force. */
  static final String SWITCH = "dev.tine.internal.Switch";

  /** Text to put into a file. Where two meet, the one around the longer stretch goes outside. */
  private record Insertion(int at, int order, String text) {}

  /** By path, the sources with the patches of all breaches, each behind the switch. */
  static Map<Path, String> applyAll() throws IOException {
    Map<Path, String> sources = new TreeMap<>();
    Map<Path, List<Insertion>> insertions = new HashMap<>();
    List<String> misfits = new ArrayList<>();
    for (Breach breach : Breach.values()) {
      for (Patch patch : breach.patches) {
        Path path = ROOT.resolve(patch.file + ".java");
        sources.putIfAbsent(path, Files.readString(path));
        List<MatchResult> places = patch.pattern().matcher(sources.get(path)).results().toList();
        if (places.size() == 1) {
          insertions
              .computeIfAbsent(path, same -> new ArrayList<>())
              .addAll(patch.around(places.get(0), breach));
        } else {
          misfits.add("%s no longer has `%s` exactly once.".formatted(patch.file, patch.old));
        }
      }
    }
    if (!misfits.isEmpty()) {
      throw new IllegalStateException("Change the patches to break the same rules. " + misfits);
    }
    sources.replaceAll((path, source) -> insert(source, insertions.get(path)));
    return sources;
  }

  private Pattern pattern() {
    String marked = old.contains("[[") ? old : "[[" + old + "]]";
    String[] parts = marked.split("\\[\\[|]]", -1);
    return Pattern.compile(words(parts[0]) + "(" + words(parts[1]) + ")" + words(parts[2]));
  }

  private static String words(String text) {
    return Arrays.stream(text.split(" |(?=\\.[a-z])|(?<=\\()", -1))
        .map(Pattern::quote)
        .collect(Collectors.joining("\\s*"));
  }

  private List<Insertion> around(MatchResult place, Breach breach) {
    String on = "%s.breach.equals(\"%s\")".formatted(SWITCH, breach);
    boolean statement = place.group(1).endsWith(";");
    int length = place.group(1).length();
    return List.of(
        new Insertion(
            place.start(1),
            -length,
            (statement ? "if (%s) { %s } else { " : "(%s ? (%s) : (").formatted(on, replacement)),
        new Insertion(place.end(1), length, statement ? " }" : "))"));
  }

  private static String insert(String source, List<Insertion> insertions) {
    StringBuilder text = new StringBuilder(source);
    insertions.stream()
        .sorted(
            Comparator.comparingInt(Insertion::at).thenComparingInt(Insertion::order).reversed())
        .forEach(one -> text.insert(one.at(), one.text()));
    return text.toString();
  }
}
