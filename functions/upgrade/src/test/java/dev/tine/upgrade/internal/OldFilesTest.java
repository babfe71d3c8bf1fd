package dev.tine.upgrade.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tine.internal.store.ByteWriter;
import dev.tine.internal.store.Bytes;
import dev.tine.internal.store.Value;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A state in files that is larger than a page, whose layers override and remove keys. */
class OldFilesTest {
  private static final int KEYS = 12_000;

  private final Site site = FormatTwoTest.site();
  private final String folder = "job/peak/910a2dec89025cc1beeb8da1658eec67/0/";
  private final ByteWriter list = new ByteWriter().number(1).text(folder);

  @Test
  void theNewestLayerOfEachKeyCountsAcrossPagesAndFiles() {
    layer(1, file(0, KEYS / 2, 1, i -> (long) i), file(KEYS / 2, KEYS, 1, i -> (long) i));
    layer(2, file(0, KEYS, 3, i -> i % 2 == 0 ? null : Long.valueOf(-i)));
    store();

    Map<String, Long> expected = new TreeMap<>();
    IntStream.range(0, KEYS)
        .filter(i -> i % 6 != 0)
        .forEach(i -> expected.put(key(i), i % 3 == 0 ? -i : (long) i));
    Map<String, Long> found = new TreeMap<>();
    site.upgraded()
        .export("peak")
        .forEach(
            row ->
                found.put(
                    row.get("key").toString().replaceAll("[\\[\\]\"]", ""),
                    row.get("value").asLong()));
    assertThat(found).isEqualTo(expected);
  }

  @Test
  void aDamagedFileStopsTheUpgrade() {
    layer(1, file(0, 10, 1, i -> 1L));
    store();
    site.s3.delete(List.of(name(1, 0)));
    site.s3.put(name(1, 0), file(0, 10, 1, i -> 2L));

    assertThatThrownBy(site::upgraded).hasMessageContaining("missing or damaged");
  }

  private static String key(int i) {
    return "%05d".formatted(i) + "k".repeat(300);
  }

  private static Bytes file(int from, int to, int step, IntFunction<@Nullable Long> values) {
    ByteWriter out = new ByteWriter();
    for (int i = from; i < to; i += step) {
      Long value = values.apply(i);
      out.text(key(i) + "#")
          .value(value == null ? null : new Value(Bytes.of(value.toString()), 1, true));
    }
    return new Bytes(out.toByteArray());
  }

  private void layer(int txid, Bytes... files) {
    list.number(0).number(txid).number(7).number(files.length);
    for (int part = 0; part < files.length; part++) {
      CRC32C checksum = new CRC32C();
      checksum.update(files[part].array());
      list.number(files[part].size()).number(checksum.getValue());
      site.s3.put(name(txid, part), files[part]);
    }
  }

  private String name(int txid, int part) {
    return folder + "%019d-%016x-%d".formatted(txid, 7, part);
  }

  private void store() {
    site.edit("job#files#peak", "f00", cell -> cell.with("val", new Bytes(list.toByteArray())));
  }
}
