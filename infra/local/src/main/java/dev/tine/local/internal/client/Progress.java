package dev.tine.local.internal.client;

import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** A line that shows how far a job has come: redrawn on a terminal, now and then elsewhere. */
public final class Progress implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final Duration BETWEEN_PLAIN_LINES = Duration.ofSeconds(5);

  private final PrintWriter err;
  private final String unit;
  private final boolean terminal = Boolean.getBoolean("tine.terminal");
  private Instant nextPlainLine = Instant.now().plus(BETWEEN_PLAIN_LINES);

  public Progress(PrintWriter err, String unit) {
    this.err = err;
    this.unit = unit;
  }

  /** Shows a count whose total is not known. */
  public void show(long done) {
    draw(String.format(Locale.ROOT, "%,d %s", done, unit));
  }

  /** Shows such a count, and the phase that the job is in. */
  public void show(String phase, long done) {
    draw(String.format(Locale.ROOT, "%,d %s, %s", done, unit, phase));
  }

  public void show(long done, long total) {
    int filled = (int) (WIDTH * done / Math.max(1, total));
    String bar = "#".repeat(filled) + "-".repeat(WIDTH - filled);
    draw(String.format(Locale.ROOT, "[%s] %,d of %,d %s", bar, done, total, unit));
  }

  private void draw(String line) {
    if (terminal) {
      err.print("\033[K" + line + "\r");
    } else if (Instant.now().isAfter(nextPlainLine)) {
      err.println(line);
      nextPlainLine = Instant.now().plus(BETWEEN_PLAIN_LINES);
    }
    err.flush();
  }

  /** Clears the line, so that other output can take its place. */
  public void clear() {
    if (terminal) {
      err.print("\033[K");
      err.flush();
    }
  }

  @Override
  public void close() {
    clear();
  }
}
