package dev.tine.internal.catalog;

import dev.tine.internal.store.ByteReader;
import dev.tine.internal.store.ByteWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A state's generations.
 *
 * @param id that of its first generation
 * @param next the generation that a rebuild is filling. Every txid writes it too.
 * @param leftover a generation that is no longer used, and has yet to be removed
 */
public record StoredState(
    int id, Generation live, Optional<Generation> next, Optional<Generation> leftover) {
  public static StoredState of(Generation first) {
    return new StoredState(first.id(), first, Optional.empty(), Optional.empty());
  }

  static StoredState read(ByteReader in) {
    return new StoredState(in.count(), Generation.read(in), optional(in), optional(in));
  }

  void write(ByteWriter out) {
    live.write(out.number(id));
    out.list(next.stream().toList(), Generation::write);
    out.list(leftover.stream().toList(), Generation::write);
  }

  public StoredState with(Generation changed) {
    return new StoredState(id, changed, next, leftover);
  }

  StoredState renaming(UnaryOperator<String> stream) {
    return new StoredState(
        id,
        live.renaming(stream),
        next.map(one -> one.renaming(stream)),
        leftover.map(one -> one.renaming(stream)));
  }

  /** This state with its rebuild given up. */
  public StoredState withoutNext() {
    return next.isEmpty() ? this : new StoredState(id, live, Optional.empty(), next);
  }

  public List<Generation> all() {
    List<Generation> all = new ArrayList<>(List.of(live));
    next.ifPresent(all::add);
    leftover.ifPresent(all::add);
    return all;
  }

  private static Optional<Generation> optional(ByteReader in) {
    return in.list(Generation::read).stream().findFirst();
  }
}
