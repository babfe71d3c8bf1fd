package dev.tine.local.internal.send;

import dev.tine.local.internal.sources.Via;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;

/**
 * A file that is ready to be sent.
 *
 * @param lines the fingerprint of its lines, which identifies it whatever its records are
 */
record Upload(TextFile text, RecordFile records, String lines) implements AutoCloseable {
  static Upload read(InputStream in, Formats formats, Via via, Consumer<String> notes)
      throws IOException {
    TextFile text = TextFile.read(in, formats.options().encoding(), formats.areLines());
    try {
      Format format = formats.choose(text, notes);
      if (format instanceof Format.Lines) {
        RecordFile records = RecordFile.of(text, format, via);
        return new Upload(text, records, records.fingerprint());
      }
      String lines = Fingerprint.ofLines(text);
      return new Upload(text, RecordFile.of(text, format, via), lines);
    } catch (IOException | RuntimeException e) {
      text.close();
      throw e;
    }
  }

  /** Names the way in which it is cut into records, and is "" if each line is one. */
  String reading() {
    return records.fingerprint().equals(lines) ? "" : records.fingerprint();
  }

  @Override
  public void close() throws IOException {
    try (text) {
      records.close();
    }
  }
}
