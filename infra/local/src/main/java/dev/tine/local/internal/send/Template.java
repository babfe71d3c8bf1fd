package dev.tine.local.internal.send;

import dev.tine.internal.codec.Field;
import dev.tine.local.internal.client.CommandFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What --set puts in a field: text, in which {NAME} stands for a column and {#} for the row's
 * number.
 *
 * @param names the columns that it is made from
 */
record Template(Field field, String text, List<String> names) {
  private static final Pattern PART = Pattern.compile("\\{\\{|\\}\\}|\\{([^{}]+)\\}|[{}]");
  private static final String ROW = "#";

  static List<Template> all(Map<String, String> given, FieldNames fields) {
    List<Template> templates = new ArrayList<>();
    given.forEach(
        (name, text) -> {
          Field field = fields.named(name, "--set");
          if (templates.stream().anyMatch(other -> other.field().equals(field))) {
            throw new CommandFailure("--set names " + field.name() + " twice. Nothing was sent.");
          }
          templates.add(new Template(field, text, names(text)));
        });
    return templates;
  }

  private static List<String> names(String text) {
    List<String> names = new ArrayList<>();
    for (Matcher part = PART.matcher(text); part.find(); ) {
      if (part.group().length() == 1) {
        throw new CommandFailure(
            "--set has a brace with no partner in '%s'. Write one that is text twice. Nothing was sent."
                .formatted(text));
      } else if (part.group(1) != null && !part.group(1).equals(ROW)) {
        names.add(part.group(1));
      }
    }
    return names;
  }

  /**
   * The field's text, which is empty if all of its columns are.
   *
   * @param cells the text of a column by its name, or "" if it has none
   */
  String fill(UnaryOperator<String> cells, long row) {
    if (!names.isEmpty()
        && !text.contains("{" + ROW + "}")
        && names.stream().map(cells).allMatch(String::isEmpty)) {
      return "";
    }
    return PART.matcher(text)
        .replaceAll(
            part -> {
              String name = part.group(1);
              if (name == null) {
                return part.group().substring(1);
              }
              return Matcher.quoteReplacement(
                  name.equals(ROW) ? Long.toString(row) : cells.apply(name));
            });
  }
}
