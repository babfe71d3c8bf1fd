package dev.tine.internal.store;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** The attributes of a cell, which are short because every one is paid for on every write. */
final class CellFormat {
  /** Binary values past this size are stored deflated, where prev costs little beside value. */
  private static final int DEFLATE_OVER = 512;

  private CellFormat() {}

  static void write(Cell cell, Attributes out) {
    out.with("tx", cell.txid()).with("ptx", cell.prevTxid()).with(Table.EXPIRES, cell.expires());
    if (binarySize(cell.value()) + binarySize(cell.prev()) > DEFLATE_OVER) {
      out.with("z", deflate(new ByteWriter().value(cell.value()).value(cell.prev()).toByteArray()));
    } else {
      writeValue("val", cell.value(), out);
      writeValue("prev", cell.prev(), out);
    }
  }

  static Cell read(ItemKey key, long epoch, Attributes in) {
    ByteReader both = in.has("z") ? new ByteReader(inflate(in.bytes("z"))) : null;
    Value value = both == null ? readValue("val", in) : both.value();
    Value prev = both == null ? readValue("prev", in) : both.value();
    return new Cell(
        key, epoch, in.number("tx"), value, in.number("ptx"), prev, in.number(Table.EXPIRES));
  }

  private static int binarySize(@Nullable Value value) {
    return value == null || value.number() ? 0 : value.bytes().size();
  }

  private static void writeValue(String name, @Nullable Value value, Attributes out) {
    if (value != null) {
      Bytes bytes = value.bytes();
      out.map().put(name, value.number() ? new BigDecimal(bytes.toString()) : bytes);
      out.with(name + "Up", value.codecVersion() - 1);
    }
  }

  private static @Nullable Value readValue(String name, Attributes in) {
    if (!in.has(name)) {
      return null;
    }
    int codecVersion = in.count(name + "Up") + 1;
    return in.map().get(name) instanceof BigDecimal number
        ? new Value(Bytes.of(number.toPlainString()), codecVersion, true)
        : new Value(in.bytes(name), codecVersion, false);
  }

  private static Bytes deflate(byte[] bytes) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (OutputStream deflating = new DeflaterOutputStream(out)) {
      deflating.write(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Bytes(out.toByteArray());
  }

  private static byte[] inflate(Bytes bytes) {
    try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(bytes.array()))) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
