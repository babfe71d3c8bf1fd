package dev.tine.local.internal.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;

/** Prints the items of a listing, one to a line, as their pages arrive. */
final class JsonLines {
  private final PrintWriter out;
  private long count;

  JsonLines(PrintWriter out) {
    this.out = out;
  }

  void print(JsonNode items) {
    // Outside strings JSON has no control characters, so escaping them leaves its meaning as it is.
    items.forEach(item -> out.print(Grid.text(item.toString()) + "\n"));
    if (out.checkError()) {
      throw new OutputFailure();
    }
    count += items.size();
  }

  long count() {
    return count;
  }
}
