package dev.tine.internal.store;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The bytes of the manifest's attribute {@code orders}, as docs/format.md describes them. */
final class OrdersFormat {
  private static final int FORM = 1;

  private OrdersFormat() {}

  static Bytes encode(Orders orders) {
    if (orders.isNone()) {
      return Bytes.EMPTY;
    }
    ByteWriter out = new ByteWriter().number(FORM).number(orders.version());
    out.number(orders.closedBefore()).number(orders.finalBefore()).number(orders.live().size());
    new TreeMap<>(orders.live()).forEach((state, name) -> out.text(state).text(name));
    out.number(orders.histories().size());
    new TreeMap<>(orders.histories())
        .forEach(
            (stream, kept) ->
                out.text(stream).number(kept.since()).number(kept.millis()).flag(kept.fromStart()));
    out.texts(orders.builds()).texts(orders.barred());
    orders.operation().ifPresent(operation -> write(operation, out));
    return new Bytes(out.toByteArray());
  }

  static Orders decode(Bytes bytes) {
    if (bytes.size() == 0) {
      return Orders.NONE;
    }
    ByteReader in = new ByteReader(bytes.array());
    if (in.number() != FORM) {
      throw new IllegalArgumentException("its orders were written by a later release of Tine");
    }
    long version = in.number();
    long closedBefore = in.number();
    long finalBefore = in.number();
    Map<String, String> live = new TreeMap<>();
    for (int left = in.count(); left > 0; left--) {
      live.put(in.text(), in.text());
    }
    Map<String, Orders.Kept> histories = new TreeMap<>();
    for (int left = in.count(); left > 0; left--) {
      histories.put(in.text(), new Orders.Kept(in.number(), in.number(), in.flag()));
    }
    return new Orders(
        version,
        closedBefore,
        finalBefore,
        live,
        histories,
        in.texts(),
        in.texts(),
        in.hasMore() ? Optional.of(read(in)) : Optional.empty());
  }

  private static void write(Operation operation, ByteWriter out) {
    Operation.Settings settings = operation.settings();
    out.number(operation.id()).text(operation.kind().name()).text(operation.target());
    out.text(operation.build()).number(operation.started());
    out.flag(settings.dryRun()).flag(settings.reopen());
    out.number(settings.finalBefore()).text(settings.replaces());
    out.text(operation.phase().name());
    out.number(operation.place().part()).text(operation.place().cursor());
    out.number(operation.counts().handled()).number(operation.counts().changed());
    out.texts(operation.notes()).text(operation.failure());
  }

  private static Operation read(ByteReader in) {
    return new Operation(
        in.number(),
        Operation.Kind.valueOf(in.text()),
        in.text(),
        in.text(),
        in.number(),
        new Operation.Settings(in.flag(), in.flag(), in.number(), in.text()),
        Operation.Phase.valueOf(in.text()),
        new Operation.Place(in.count(), in.text()),
        new Operation.Counts(in.number(), in.number()),
        in.texts(),
        in.text());
  }
}
