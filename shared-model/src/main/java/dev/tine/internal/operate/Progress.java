package dev.tine.internal.operate;

import dev.tine.internal.store.Operation;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How far a close, a rebuild or an erase has got.
 *
 * @param operation as it is stored; empty if it has not begun yet
 * @param differences the keys of a rebuild that this call has found to differ, or the first of them
 * @param stopped why this call has ended in the middle of a step, which the next call takes up
 */
public record Progress(
    Optional<Operation> operation, List<Difference> differences, Optional<String> stopped) {
  /**
   * A key whose value a rebuild changes.
   *
   * @param key as replies spell it
   * @param before its value in use, or null for none
   */
  public record Difference(Object key, @Nullable Object before, @Nullable Object after) {}

  /** What the next call must name. */
  public OptionalLong id() {
    return operation.stream().mapToLong(Operation::id).findAny();
  }

  public boolean isDone() {
    return operation.filter(one -> one.phase() == Operation.Phase.DONE).isPresent();
  }
}
