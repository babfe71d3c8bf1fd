package dev.tine.internal.files;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The files that hold one lane's share of a state. It is the value of an ordinary opaque cell, so
 * it commits and is undone with its txid.
 *
 * @param folder where the lane's files are
 * @param layers oldest first. The first is a snapshot, and each later one overrides those before
 *     it.
 */
public record FileList(String folder, List<Layer> layers) {
  /** The level of a snapshot. Lower levels hold changes, and level 0 those of one txid. */
  static final int SNAPSHOT = 4;

  private static final int FORM = 1;
  private static final Pattern NAME = Pattern.compile("([0-9]{19})-[0-9a-f]{16}-[0-9]+");

  /**
   * What one txid wrote: sorted keys, in one file or in several.
   *
   * @param attempt the random id of the attempt that wrote it, which keeps a dead attempt's late
   *     file from replacing it
   */
  public record Layer(int level, long txid, long attempt, List<Part> parts) {
    long bytes() {
      return parts.stream().mapToLong(Part::bytes).sum();
    }
  }

  /** One file's size and CRC-32C. */
  public record Part(int bytes, int checksum) {
    static Part of(Bytes content) {
      CRC32C checksum = new CRC32C();
      checksum.update(content.array());
      return new Part(content.size(), (int) checksum.getValue());
    }

    public boolean describes(Bytes content) {
      return equals(of(content));
    }
  }

  /** The list that a cell's value holds. No value stands for no files. */
  public static FileList decode(@Nullable Value value) {
    if (value == null) {
      return new FileList("", List.of());
    }
    ByteReader in = new ByteReader(value.bytes().array());
    in.requireForm(FORM, "A list of files");
    String folder = in.text();
    List<Layer> layers = new ArrayList<>();
    while (in.hasMore()) {
      Layer layer = new Layer(in.count(), in.number(), in.number(), new ArrayList<>());
      for (int left = in.count(); left > 0; left--) {
        layer.parts().add(new Part(in.count(), (int) in.number()));
      }
      layers.add(layer);
    }
    return new FileList(folder, layers);
  }

  public Value encode() {
    ByteWriter out = new ByteWriter().number(FORM).text(folder);
    for (Layer layer : layers) {
      out.number(layer.level())
          .number(layer.txid())
          .number(layer.attempt())
          .number(layer.parts().size());
      layer
          .parts()
          .forEach(
              part -> out.number(part.bytes()).number(Integer.toUnsignedLong(part.checksum())));
    }
    return Value.binary(out.toByteArray());
  }

  /** Every file by its name, oldest first. */
  public Map<String, Part> files() {
    Map<String, Part> files = new LinkedHashMap<>();
    for (Layer layer : layers) {
      String txid = Long.toString(layer.txid());
      String stem =
          folder
              + "0".repeat(19 - txid.length())
              + txid
              + "-"
              + HexFormat.of().toHexDigits(layer.attempt())
              + "-";
      for (int i = 0; i < layer.parts().size(); i++) {
        files.put(stem + i, layer.parts().get(i));
      }
    }
    return files;
  }

  public long bytes() {
    return layers.stream().mapToLong(Layer::bytes).sum();
  }

  /** The txid that wrote a file of this folder, or nothing if Tine did not name it. */
  OptionalLong txidOf(String name) {
    Matcher parts = NAME.matcher(name.substring(folder.length()));
    return parts.matches() ? OptionalLong.of(Long.parseLong(parts.group(1))) : OptionalLong.empty();
  }
}
